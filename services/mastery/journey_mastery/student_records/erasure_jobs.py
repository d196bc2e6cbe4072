from journey_contracts.graph import Patch
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import lock_attempts, queue_item_analysis
from journey_mastery.student_records import store
from journey_runtime import JobRun
from journey_school.erasure.store import forget_replies
from journey_school.erasure.student_records import EraseStudent


async def erase_student(job: EraseStudent, run: JobRun[Deps]) -> None:
    student = job.tombstone.student
    assert job.tombstone.erased is not None
    async with run.finish() as work:
        await lock_attempts(work)
        exams = await store.delete_attempts(work, student, job.tombstone.erased)
        await queue_item_analysis(work, exams)
        await store.delete_student(work, student)
        await forget_replies(work, student)
        aggregates = await store.graph_aggregates_of(work, student)
        await work.project_changed([Patch(aggregate=name) for name in aggregates], bulk=True)

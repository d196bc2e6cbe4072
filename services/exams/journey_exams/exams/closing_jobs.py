"""An exam closes when the last student's time is up."""

from uuid import UUID

from journey_exams.exams import store
from journey_exams.exams.audiences import students_of
from journey_exams.exams.exam import Exam
from journey_exams.outages.store import accounted_until
from journey_exams.sittings.deadline_jobs import delay_for_heartbeat
from journey_exams.sittings.store import students_who_sat
from journey_runtime import Job, JobRun, Work


class CloseExam(Job):
    """Each change of the window queues one. It comes back until the exam has closed."""

    exam: UUID


async def with_final_roster(work: Work, exam: Exam) -> Exam:
    students = {*await students_of(work, exam), *await students_who_sat(work, exam.id)}
    return exam.changed(students=tuple(sorted(students)))


async def close_exam(job: CloseExam, run: JobRun) -> None:
    async with run.finish() as work:
        exam = await store.get(work, job.exam, lock=True)
        if exam is None or exam.publication is None or exam.students is not None:
            return
        if exam.closes_for_all <= await accounted_until(work):
            await store.save(work, await with_final_roster(work, exam))
        else:
            work.queue(job, delay=await delay_for_heartbeat(work, exam.closes_for_all))

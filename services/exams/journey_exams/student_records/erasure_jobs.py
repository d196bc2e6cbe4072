from journey_exams.exams import store as exam_store
from journey_exams.student_records import store
from journey_runtime import JobRun
from journey_school.erasure.store import forget_replies
from journey_school.erasure.student_records import EraseStudent


async def erase_student(job: EraseStudent, run: JobRun) -> None:
    student = job.tombstone.student
    async with run.finish() as work:
        await forget_replies(work, student)
        for key in await store.exams_naming(work, student):
            exam = await exam_store.locked(work, key)
            without = exam.changed(
                extra_time={who: extra for who, extra in exam.extra_time.items() if who != student},
                students=exam.students and tuple(who for who in exam.students if who != student),
            )
            if without != exam:
                await exam_store.save(work, without)
        await store.delete_student(work, student)

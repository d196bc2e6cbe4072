"""notifications' part in exporting or erasing a student."""

from uuid import UUID

from journey_contracts.students import StudentChanged, StudentRecords
from journey_runtime.erasure import EraseStudent, obey_erasures, records_of
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN
from journey_runtime.jobs import JobRun
from journey_runtime.work import Work

routes = Routes("privacy")

_RECORDS = {
    "notifications": "SELECT * FROM notifications WHERE person = $1 ORDER BY number",
    "settings": "SELECT paces FROM inboxes WHERE person = $1",
}


@routes.get("/internal/students/{student}/records", ADMIN, public=False)
async def get_student_records(student: UUID, call: Call) -> StudentRecords:
    async with call.work() as work:
        return await records_of(work, student, _RECORDS)


async def on_students_changed(changes: list[StudentChanged], work: Work) -> None:
    await obey_erasures(work, changes)


async def erase_student(job: EraseStudent, run: JobRun) -> None:
    """What others were told of the student goes too."""
    async with run.finish() as work:
        for query in (
            "DELETE FROM inboxes WHERE person = $1",
            "DELETE FROM notifications WHERE person = $1 OR strpos(link, $1::text) > 0",
        ):
            await work.db.execute(query, job.tombstone.student)

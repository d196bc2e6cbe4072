"""notifications' part in exporting or erasing a student."""

from journey_contracts.students import StudentChanged
from journey_runtime import JobRun, Work
from journey_school.erasure import EraseStudent, obey_erasures, record_routes

_RECORDS = {
    "notifications": "SELECT * FROM notifications WHERE person = $1 ORDER BY number",
    "settings": "SELECT paces FROM inboxes WHERE person = $1",
}

routes = record_routes(_RECORDS)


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

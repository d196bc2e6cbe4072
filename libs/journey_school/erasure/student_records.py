"""What each service that holds students' data does for an export or an erasure."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from journey_contracts.calls.student_export import ExportPart, ExportRequest, export_part
from journey_contracts.students import StudentChanged
from journey_runtime import Job, Work
from journey_runtime.http import ADMIN, Context, Routes
from journey_school.erasure import store

# No token lasts longer.
_STRAGGLERS = timedelta(hours=1, minutes=1)


class EraseStudent(Job):
    """It runs at once, and again later for what a job or a token has written in between."""

    tombstone: StudentChanged


async def obey_erasures(work: Work, changes: Sequence[StudentChanged]) -> list[StudentChanged]:
    """Queues the erasures among them. Returns the changes of students who are not erased."""
    # Or another replica could store a change of someone whose tombstone it can't see yet.
    await work.lock("students")
    for tombstone in (change for change in changes if change.erased):
        if await store.keep_tombstone(work, tombstone):
            for delay in (timedelta(), _STRAGGLERS):
                work.queue(EraseStudent(tombstone=tombstone), delay=delay)
    gone = await store.erased_among(work, [change.student for change in changes])
    return [change for change in changes if change.student not in gone]


def record_routes(queries: Mapping[str, str]) -> Routes:
    """Where the gateway fetches this service's part of an export."""
    routes = Routes("privacy")

    @routes.serve(export_part(), ADMIN)
    async def export_records(body: ExportRequest, ctx: Context) -> ExportPart:
        async with ctx.work() as work:
            return ExportPart(records=await store.records_of(work, body.student, queries))

    return routes

from uuid import UUID

from journey_contracts.syllabi import Syllabus
from journey_extract.reading import store as documents
from journey_extract.syllabi import store
from journey_runtime import Problem, not_found
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("syllabi")


@routes.get("/v1/documents/{document}/syllabus", STAFF)
async def get_syllabus(document: UUID, ctx: Context) -> Syllabus:
    """The class sessions and objectives that it states. A lecture has only objectives."""
    async with ctx.work() as work:
        reading = await documents.reading_of(work, document)
        stored = await store.syllabus_of(work, document)
    if reading is None or not reading.total or not ctx.caller.may_see(reading.course):
        raise not_found("document")
    if stored is None or stored.document_version != reading.version:
        raise Problem(409, "not-ready", "Its objectives are known once the document is ready.")
    return stored.found

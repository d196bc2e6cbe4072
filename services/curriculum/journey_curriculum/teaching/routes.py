from collections.abc import Iterable
from uuid import UUID

from journey_contracts.base import derived_id
from journey_curriculum.plans.access import PastOffering, audit, edit_visible_plan, read_plan
from journey_curriculum.plans.records import Signature
from journey_curriculum.teaching.placement_store import (
    PLACEMENTS,
    placed_chunks,
    replace_placements,
)
from journey_curriculum.teaching.schemas import ChunkMove, PlacedChunk, Placement, Placing
from journey_curriculum.teaching.store import chunk_documents
from journey_curriculum.term_records.store import recorded_teaching
from journey_runtime import Problem, found, not_found
from journey_runtime.http import STAFF, ConditionalContext, Context, Page, Paging, Routes, etag_of

routes = Routes("sessions and objectives")


def _placing(placements: Iterable[Placement], documents: set[UUID]) -> Placing:
    stated = {
        placement.chunk: placement.session
        for placement in placements
        if placement.stated and placement.document in documents
    }
    return Placing(sessions=list(dict.fromkeys(stated.values())), etag=etag_of(stated))


@routes.get("/v1/courses/{course}/placements/{document}", STAFF)
async def get_placing(course: UUID, document: UUID, ctx: Context) -> Placing:
    plan = await read_plan(ctx, course)
    async with ctx.work() as work:
        placements = await PLACEMENTS.load(work, offering=plan.offering.id, document=document)
    return _placing(placements.values(), {document})


@routes.get("/v1/courses/{course}/placements", STAFF)
async def list_placements(
    course: UUID,
    ctx: Context,
    window: Paging,
    session: UUID | None = None,
    document: UUID | None = None,
    offering: PastOffering = None,
) -> Page[PlacedChunk]:
    """The course's chunks in reading order, each with its session."""
    plan = await read_plan(ctx, course, offering)
    async with ctx.work() as work:
        if offering and (recorded := await recorded_teaching(work, offering)):
            chunks = [
                PlacedChunk(**dict(passage))
                for passage in recorded.passages
                if passage.kind != "syllabus"
                if session in (None, passage.session) and document in (None, passage.document)
            ]
            return window.page_of(chunks)
        return window.page(await placed_chunks(work, plan, session, document, window))


@routes.put("/v1/courses/{course}/placements", STAFF, status=204)
async def move_chunks(course: UUID, body: ChunkMove, ctx: ConditionalContext) -> None:
    """They stay where you put them, whatever arrives later."""
    chosen = set(body.chunks)
    async with edit_visible_plan(ctx, course) as (work, plan):
        if body.session and not found(plan.sessions.get(body.session), "session").is_approved:
            detail = "Approve the session before you move passages to it."
            raise Problem(409, "not-approved", detail)
        documents = {
            chunk: document
            for chunk, document in (await chunk_documents(work, course)).items()
            if chunk in chosen or document == body.document
        }
        if not documents or chosen - documents.keys():
            raise not_found("passage")
        offering = plan.offering.id
        signature = Signature.now(work.actor)
        before = await PLACEMENTS.load(work, offering=offering)
        ctx.require_unchanged(_placing(before.values(), set(documents.values())).etag)
        moved = [
            Placement(
                id=derived_id(offering, chunk),
                offering=offering,
                document=document,
                chunk=chunk,
                session=body.session,
                stated=signature,
            )
            for chunk, document in documents.items()
        ]
        await replace_placements(work, before, [*before.values(), *moved])
        audit(work, "chunks.moved", body.session or course, plan, f"Passages: {len(moved)}")

from collections.abc import Iterable
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_curriculum.plans.access import PastOffering, audit, editing, read_plan
from journey_curriculum.plans.records import Signature
from journey_curriculum.teaching.placements import (
    PLACEMENTS,
    Placement,
    placement_id,
    replace_placements,
)
from journey_curriculum.term_records.store import recorded_teaching
from journey_runtime import Problem, found, not_found
from journey_runtime.http import STAFF, ConditionalContext, Context, Page, Paging, Routes, etag_of
from journey_runtime.postgres import fetch_all

routes = Routes("sessions and objectives")


class PlacedChunk(Model):
    id: UUID
    document: UUID
    citation: str
    opening: str
    session: UUID | None
    confidence: float | None
    stated: Signature | None
    """Who moved it. Null if software placed it."""


class ChunkMove(Model):
    session: UUID | None
    """Null takes them out of every session."""
    chunks: list[UUID] = Field(default_factory=list, max_length=5000)
    document: UUID | None = None
    """Moves all of its chunks."""


class Placing(Model):
    """Where people have put a document's passages."""

    sessions: list[UUID | None]
    etag: str


def _placing(placements: Iterable[Placement], documents: set[UUID]) -> Placing:
    stated = {it.chunk: it.session for it in placements if it.stated and it.document in documents}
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
    query = """
        SELECT passages.*, session, confidence, stated
        FROM passages LEFT JOIN placements ON chunk = passages.id AND offering = $2
        WHERE course = $1 AND kind <> 'syllabus' AND ($3::uuid IS NULL OR session = $3)
          AND ($4::uuid IS NULL OR passages.document = $4)
          AND ($5::uuid IS NULL OR (passages.document, position, passages.id)
               > (SELECT document, position, id FROM passages WHERE id = $5))
        ORDER BY passages.document, position, passages.id LIMIT $6
    """
    arguments = course, plan.offering.id, session, document, window.after, window.limit
    async with ctx.work() as work:
        if offering and (recorded := await recorded_teaching(work, offering)):
            return window.page_of(
                [
                    PlacedChunk(**dict(passage))
                    for passage in recorded.passages
                    if passage.kind != "syllabus"
                    and session in (None, passage.session)
                    and document in (None, passage.document)
                ]
            )
        return window.page(await fetch_all(work.db, PlacedChunk, query, *arguments))


@routes.put("/v1/courses/{course}/placements", STAFF, status=204)
async def move_chunks(course: UUID, body: ChunkMove, ctx: ConditionalContext) -> None:
    """They stay where you put them, whatever arrives later."""
    query = (
        "SELECT id, document FROM passages WHERE course = $1 AND (id = ANY($2) OR document = $3)"
    )
    async with editing(ctx, course) as (work, plan):
        if body.session and not found(plan.sessions.get(body.session), "session").is_approved:
            raise Problem(
                409, "not-approved", "Approve the session before you move passages to it."
            )
        rows = await work.db.fetch(query, course, body.chunks, body.document)
        if not rows or set(body.chunks) - {row["id"] for row in rows}:
            raise not_found("passage")
        offering, signed = plan.offering.id, Signature.now(work.actor)
        before = await PLACEMENTS.load(work, offering=offering)
        ctx.require_unchanged(_placing(before.values(), {row["document"] for row in rows}).etag)
        moved = [
            Placement(
                id=placement_id(offering, row["id"]),
                offering=offering,
                document=row["document"],
                chunk=row["id"],
                session=body.session,
                stated=signed,
            )
            for row in rows
        ]
        await replace_placements(work, before, [*before.values(), *moved])
        audit(work, "chunks.moved", body.session or course, plan, f"Passages: {len(moved)}")

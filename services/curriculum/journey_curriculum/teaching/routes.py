from uuid import UUID, uuid4

from journey_contracts.base import derived_id
from journey_contracts.documents import DocumentChunked
from journey_curriculum.objectives.rules import edited
from journey_curriculum.plans.access import (
    PastOffering,
    audit,
    edit_visible_plan,
    read_plan,
    require_visible,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, ClassSession, Signature
from journey_curriculum.teaching.document_sessions import (
    move_objectives,
    placing_of,
    sessions_titled,
)
from journey_curriculum.teaching.placement_store import (
    PLACEMENTS,
    placed_chunks,
    replace_placements,
)
from journey_curriculum.teaching.schemas import (
    ChunkMove,
    DocumentSession,
    PlacedChunk,
    Placement,
    Placing,
)
from journey_curriculum.teaching.store import chunk_documents, chunks_of_document, kind_of_document
from journey_curriculum.term_records.store import recorded_teaching
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import STAFF, ConditionalContext, Context, Page, Paging, Routes

routes = Routes("sessions and objectives")


@routes.get("/v1/courses/{course}/placements/{document}", STAFF)
async def get_placing(course: UUID, document: UUID, ctx: Context) -> Placing:
    plan = await read_plan(ctx, course)
    async with ctx.work() as work:
        placements = await PLACEMENTS.load(work, offering=plan.offering.id, document=document)
    return placing_of(placements.values(), {document})


@routes.put("/v1/courses/{course}/placements/{document}", STAFF)
async def place_document(
    course: UUID, document: UUID, body: DocumentSession, ctx: ConditionalContext
) -> Placing:
    """Says that this file is this session.

    Its passages and its objectives go there, and so do those of its later versions.
    """
    require_visible(ctx, course)
    async with ctx.work() as work:
        is_known = await kind_of_document(work, course, document) is not None
    if not is_known:
        await ctx.catch_up(DocumentChunked)
    async with edit_visible_plan(ctx, course) as (work, plan):
        if found(await kind_of_document(work, course, document), "document") == "syllabus":
            detail = "A syllabus is about the whole course, so it can't be one session."
            raise Problem(409, "is-a-syllabus", detail)
        offering = plan.offering.id
        before = await PLACEMENTS.load(work, offering=offering, document=document)
        ctx.require_unchanged(placing_of(before.values(), {document}).etag)
        signature = Signature.now(work.actor)
        session = _approved_session(work, plan, body, signature)
        placed = [
            Placement(
                id=derived_id(offering, chunk),
                offering=offering,
                document=document,
                chunk=chunk,
                session=session,
                stated=signature,
                with_document=True,
            )
            for chunk in await chunks_of_document(work, document)
        ]
        await replace_placements(work, before, placed)
        former = {placement.session for placement in before.values()}
        move_objectives(plan, document, former, session)
        audit(work, "chunks.moved", session or course, plan, f"Passages: {len(placed)}")
    return placing_of(placed, {document})


def _approved_session(
    work: Work, plan: Plan, body: DocumentSession, signature: Signature
) -> UUID | None:
    if body.session:
        session = found(plan.sessions.get(body.session), "session")
    elif body.title is None:
        if "session" not in body.model_fields_set:
            raise Problem(422, "needs-session", "Choose a session, or give a new one's title.")
        return None
    elif namesakes := sessions_titled(plan, body.title):
        if len(namesakes) > 1:
            detail = f'Several sessions are called "{body.title}". Choose one of them.'
            raise Problem(409, "several-sessions", detail)
        (session,) = namesakes
    else:
        session = ClassSession(
            id=uuid4(),
            offering=plan.offering.id,
            section=plan.ordered_sections[0].id,
            title=body.title,
            week=body.week,
            date=body.date,
            status=Approval.PROPOSED,
        )
    if session.status is Approval.REJECTED:
        raise Problem(409, "not-approved", "That session has been rejected. Choose another.")
    if not session.is_approved:
        action = "class_session.edited" if session.id in plan.sessions else "class_session.added"
        plan.put(edited(session, session, signature))
        audit(work, action, session.id, plan, session.title)
    return session.id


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
        ctx.require_unchanged(placing_of(before.values(), set(documents.values())).etag)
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

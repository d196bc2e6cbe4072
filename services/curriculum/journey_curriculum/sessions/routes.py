from uuid import UUID

from journey_contracts.reviews import Verdict
from journey_curriculum.objectives import rules
from journey_curriculum.plans import access
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, ClassSession, Signature, changed
from journey_curriculum.plans.store import edit_plan
from journey_curriculum.sessions.schemas import NewClassSession
from journey_runtime import Work, found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    Routes,
)

routes = Routes("sessions and objectives")
_SESSIONS = "/v1/courses/{course}/sessions"


@routes.get(_SESSIONS, STAFF)
async def list_sessions(
    course: UUID,
    ctx: Context,
    window: Paging,
    status: Approval | None = None,
    offering: access.PastOffering = None,
) -> Page[ClassSession]:
    """By week and date. One that a document proposes has its source text in `origin`."""
    sessions = (await access.read_plan(ctx, course, offering)).ordered_sessions
    return window.page_of([session for session in sessions if status in (None, session.status)])


@routes.post(_SESSIONS, STAFF, status=201)
async def add_session(course: UUID, body: NewClassSession, ctx: IdempotentContext) -> ClassSession:
    access.require_visible(ctx, course)

    async def create(work: Work) -> ClassSession:
        async with edit_plan(work, course) as plan:
            blank = ClassSession(
                id=ctx.new_id(),
                offering=plan.offering.id,
                section=plan.ordered_sections[0].id,
                title=body.title,
                status=Approval.PROPOSED,
            )
            return _save_session(work, plan, blank, body, "class_session.added")

    return await ctx.idempotent(body, create)


@routes.put(f"{_SESSIONS}/{{session}}", STAFF)
async def change_session(
    course: UUID, session: UUID, body: NewClassSession, ctx: ConditionalContext
) -> ClassSession:
    """Editing a proposed session approves it."""
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.sessions.get(session), "session")
        ctx.require_unchanged(existing.etag)
        return _save_session(work, plan, existing, body, "class_session.edited")


@routes.delete(f"{_SESSIONS}/{{session}}", STAFF, status=204)
async def remove_session(course: UUID, session: UUID, ctx: ConditionalContext) -> None:
    """One that a document states is kept as rejected, so that it is not proposed again."""
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.sessions.get(session), "session")
        ctx.require_unchanged(existing.etag)
        rules.remove_session(plan, session)
        if existing.origin:
            rejected = rules.with_verdict(existing, Verdict.REJECT, Signature.now(work.actor))
            plan.put(changed(rejected, queued=False))
        access.audit(work, "class_session.removed", session, plan, name=existing.title)


def _save_session(
    work: Work, plan: Plan, existing: ClassSession, body: NewClassSession, action: str
) -> ClassSession:
    section = found(plan.sections.get(body.section or existing.section), "section")
    wanted = changed(existing, **dict(body) | {"section": section.id})
    plan.put(rules.edited(existing, wanted, Signature.now(work.actor)))
    access.audit(work, action, existing.id, plan, body.title)
    return plan.sessions[existing.id]

import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name
from journey_contracts.reviews import Verdict
from journey_curriculum.objectives import rules
from journey_curriculum.plans.access import (
    PastOffering,
    audit,
    editing,
    read_plan,
    require_sight,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, ClassSession, Signature
from journey_curriculum.plans.store import revising
from journey_curriculum.storage import changed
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
LAST_WEEK = 520


class NewClassSession(Model):
    title: Name
    week: int | None = Field(default=None, ge=0, le=LAST_WEEK)
    date: datetime.date | None = None
    section: UUID | None = None
    """Without it, the session stays in its section. A new one goes into the first."""


@routes.get(_SESSIONS, STAFF)
async def list_sessions(
    course: UUID,
    ctx: Context,
    window: Paging,
    status: Approval | None = None,
    offering: PastOffering = None,
) -> Page[ClassSession]:
    """By week and date. One that a document proposes has its source text in `origin`."""
    sessions = (await read_plan(ctx, course, offering)).ordered_sessions
    return window.page_of([each for each in sessions if status in (None, each.status)])


@routes.post(_SESSIONS, STAFF, status=201)
async def add_session(course: UUID, body: NewClassSession, ctx: IdempotentContext) -> ClassSession:
    require_sight(ctx, course)

    async def create(work: Work) -> ClassSession:
        async with revising(work, course) as plan:
            blank = ClassSession(
                id=ctx.new_id(),
                offering=plan.offering.id,
                section=plan.ordered_sections[0].id,
                title=body.title,
                status=Approval.PROPOSED,
            )
            return _state(work, plan, blank, body, "class_session.added")

    return await ctx.idempotent(body, create)


@routes.put(f"{_SESSIONS}/{{session}}", STAFF)
async def change_session(
    course: UUID, session: UUID, body: NewClassSession, ctx: ConditionalContext
) -> ClassSession:
    """Editing a proposed session approves it."""
    async with editing(ctx, course) as (work, plan):
        held = found(plan.sessions.get(session), "session")
        ctx.require_unchanged(held.etag)
        return _state(work, plan, held, body, "class_session.edited")


@routes.delete(f"{_SESSIONS}/{{session}}", STAFF, status=204)
async def remove_session(course: UUID, session: UUID, ctx: ConditionalContext) -> None:
    """One that a document states is kept as rejected, so that it is not proposed again."""
    async with editing(ctx, course) as (work, plan):
        held = found(plan.sessions.get(session), "session")
        ctx.require_unchanged(held.etag)
        rules.remove_session(plan, session)
        if held.origin:
            rejected = rules.ruled(held, Verdict.REJECT, Signature.now(work.actor))
            plan.put(changed(rejected, queued=False))
        audit(work, "class_session.removed", session, plan, name=held.title)


def _state(
    work: Work, plan: Plan, held: ClassSession, body: NewClassSession, action: str
) -> ClassSession:
    section = found(plan.sections.get(body.section or held.section), "section")
    wanted = changed(held, **dict(body) | {"section": section.id})
    plan.put(rules.edited(held, wanted, Signature.now(work.actor)))
    audit(work, action, held.id, plan, body.title)
    return plan.sessions[held.id]

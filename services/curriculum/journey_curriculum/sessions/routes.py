from collections import Counter
from uuid import UUID

from journey_contracts.class_sessions import ASSESSMENT_METHODS, METHODS, SessionDetails
from journey_contracts.reviews import Verdict
from journey_curriculum.objectives import rules
from journey_curriculum.plans import access
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, ClassSession, Signature, changed
from journey_curriculum.plans.store import edit_plan
from journey_curriculum.sessions.instructors import Directory, UnclearName
from journey_curriculum.sessions.schemas import NewClassSession, SessionContents, SessionMethod
from journey_curriculum.teaching.placement_store import document_titles
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)

routes = Routes("sessions and objectives")
_SESSIONS = "/v1/courses/{course}/sessions"
_KEPT_UNLESS_SENT = {"instructors", *SessionDetails.model_fields}


@routes.get("/v1/session-methods", STAFF)
async def list_session_methods(ctx: Context) -> list[SessionMethod]:
    """The instructional and assessment methods of MedBiquitous."""
    return [
        SessionMethod(
            code=code,
            name=name,
            kind="assessment" if code in ASSESSMENT_METHODS else "instructional",
        )
        for code, name in METHODS.items()
    ]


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


@routes.get("/v1/courses/{course}/session-contents", STAFF)
async def list_session_contents(course: UUID, ctx: Context) -> list[SessionContents]:
    """For each session of the current term, its objectives and documents in brief."""
    plan = await access.read_plan(ctx, course)
    async with ctx.work() as work:
        titles = await document_titles(work, plan.offering.id)
    counts = Counter(
        slo.session for slo in plan.slos.values() if slo.status is not Approval.REJECTED
    )
    return [
        SessionContents(session=key, objectives=counts[key], documents=titles.get(key, []))
        for key in plan.sessions
    ]


@routes.get(f"{_SESSIONS}/{{session}}", STAFF)
async def get_session(
    course: UUID, session: UUID, ctx: Context, offering: access.PastOffering = None
) -> ClassSession:
    return found((await access.read_plan(ctx, course, offering)).sessions.get(session), "session")


@routes.post(_SESSIONS, STAFF, status=201)
async def add_session(course: UUID, body: NewClassSession, ctx: IdempotentContext) -> ClassSession:
    named = await _check_instructors(ctx, course, None, body)

    async def create(work: Work) -> ClassSession:
        async with edit_plan(work, course) as plan:
            blank = ClassSession(
                id=ctx.new_id(),
                offering=plan.offering.id,
                section=plan.ordered_sections[0].id,
                title=body.title,
                status=Approval.PROPOSED,
            )
            return _save_session(work, plan, blank, body, named, "class_session.added")

    return await ctx.idempotent(body, create)


@routes.put(f"{_SESSIONS}/{{session}}", STAFF)
async def change_session(
    course: UUID, session: UUID, body: NewClassSession, ctx: ConditionalContext
) -> ClassSession:
    """Editing a proposed session approves it."""
    named = await _check_instructors(ctx, course, session, body)
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.sessions.get(session), "session")
        ctx.require_unchanged(existing.etag)
        return _save_session(work, plan, existing, body, named, "class_session.edited")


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


async def _check_instructors(
    ctx: RequestContext, course: UUID, session: UUID | None, body: NewClassSession
) -> list[UUID]:
    """Gives those whom the body names. accounts is asked only if someone is added."""
    access.require_visible(ctx, course)
    if not (body.instructors or body.instructor_names):
        return []
    sessions = (await access.read_plan(ctx, course)).sessions
    listed = found(sessions.get(session), "session").instructors if session else ()
    added = {*body.instructors} - {*listed}
    directory = Directory(ctx.institution)
    if added or body.instructor_names:
        await directory.load(ctx)
    for key in added:
        found(directory.known.get(key), "instructor")
    try:
        names = (name for line in body.instructor_names for name in directory.names_on(line))
        named = list(map(directory.identify, names))
    except UnclearName as unclear:
        raise Problem(422, "invalid-request", str(unclear)) from None
    await directory.save_guests(ctx)
    return named


def _save_session(
    work: Work,
    plan: Plan,
    existing: ClassSession,
    body: NewClassSession,
    named: list[UUID],
    action: str,
) -> ClassSession:
    section = found(plan.sections.get(body.section or existing.section), "section")
    left_out = _KEPT_UNLESS_SENT - body.model_fields_set
    sent = body.model_dump(exclude={*left_out, "section", "instructor_names"})
    wanted = changed(existing, **sent, section=section.id)
    wanted = changed(wanted, instructors=tuple(dict.fromkeys([*wanted.instructors, *named])))
    plan.put(rules.edited(existing, wanted, Signature.now(work.actor)))
    access.audit(work, action, existing.id, plan, body.title)
    return plan.sessions[existing.id]

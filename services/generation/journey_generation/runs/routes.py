from uuid import UUID

from more_itertools import only

from journey_contracts.calls.extract import CONCEPT_STANDING, StandingRequest
from journey_contracts.calls.item_bank import (
    FIND_ITEMS,
    GET_ITEM_COURSE,
    ItemCourseRequest,
    ItemsRequest,
)
from journey_generation.item_design.store import require_shell
from journey_generation.runs import lifecycle, schemas, store
from journey_generation.runs.actions import act, confirm_passages, require_control
from journey_generation.runs.run import Revision, RunStatus, Specification, StoredRun
from journey_generation.workbench import store as threads
from journey_generation.workflow.revision_steps import revision_specification
from journey_runtime import Work, found, not_found
from journey_runtime.http import (
    STAFF,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)
from journey_school.courses import require_course, visible_courses
from journey_school.outlines import outline_of

routes = Routes("generation")


@routes.post("/v1/runs", STAFF, status=202)
async def start_run(body: schemas.NewRun, ctx: IdempotentContext) -> schemas.Run:
    """Drafts one question. If the concept is not confirmed, it pauses with passages to confirm."""
    await require_course(ctx, body.course)
    request = StandingRequest(course=body.course, concept=body.concept)
    concept = await ctx.call(CONCEPT_STANDING, request)
    objective = None
    if body.objective:
        outline = await outline_of(ctx, body.course, expecting=[body.objective])
        approved = {objective.id: objective for objective in outline.objectives}
        objective = found(approved.get(body.objective), "approved objective")
    known = {"concept": concept.id, "concept_name": concept.name, "objective": objective}
    return await _begin(ctx, body, body.course, Specification.model_validate(dict(body) | known))


@routes.post("/v1/items/{item}/revisions", STAFF, status=202)
async def revise_item(item: UUID, body: schemas.NewRevision, ctx: IdempotentContext) -> schemas.Run:
    """Applies an edit, checks and scores the result, and adds it to the bank as a new version."""
    banked = only(await ctx.call(FIND_ITEMS, ItemsRequest(items=(item,))))
    if banked is None or not ctx.caller.may_see(banked.course):
        raise not_found("item")
    spec = revision_specification(banked, Revision(item=item, **dict(body)), body)
    return await _begin(ctx, body, banked.course, spec)


async def _begin(
    ctx: RequestContext, body: object, course: UUID, spec: Specification
) -> schemas.Run:
    async def create(work: Work) -> schemas.Run:
        await require_shell(work, spec.shell)
        key = ctx.new_id()
        await threads.open_thread(work, key, course, work.actor, subject=key)
        run = lifecycle.new_run(work, key, course, spec, key)
        return schemas.run_view(await lifecycle.begin(work, run))

    return await ctx.idempotent(body, create)


@routes.get("/v1/runs", STAFF)
async def list_runs(
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    batch: UUID | None = None,
    status: RunStatus | None = None,
    mine: bool = False,
) -> Page[schemas.Run]:
    """Newest first."""
    courses = await visible_courses(ctx, course)
    author = ctx.caller.sub if mine else None
    async with ctx.work() as work:
        runs = await store.newest_first(work, window, courses, batch, status, author)
    return window.page([schemas.run_view(run) for run in runs])


@routes.get("/v1/runs/{run}", STAFF)
async def get_run(run: UUID, ctx: Context) -> schemas.Run:
    return schemas.run_view(await visible_run(ctx, run))


@routes.post("/v1/runs/{run}/actions", STAFF)
async def act_on_run(run: UUID, body: schemas.RunAction, ctx: IdempotentContext) -> schemas.Run:
    """Answers its pause, cancels it or resumes it."""
    seen = await visible_run(ctx, run)
    require_control(ctx, seen.requested_by, seen.course)
    await confirm_passages(ctx, seen, body)

    async def create(work: Work) -> schemas.Run:
        return schemas.run_view(
            await act(work, found(await store.get_locked(work, run), "run"), body)
        )

    return await ctx.idempotent(body, create)


@routes.post("/v1/courses/{course}/outside-generations", STAFF, status=201)
async def log_generation(
    course: UUID, body: schemas.OutsideGeneration, ctx: IdempotentContext
) -> schemas.LoggedGeneration:
    """It goes to the audit log, on the caller's word, and takes nothing from the budget."""
    await require_course(ctx, course)
    if body.item is not None:
        await ctx.call_as_user(GET_ITEM_COURSE, ItemCourseRequest(item=body.item))

    async def create(work: Work) -> schemas.LoggedGeneration:
        target = body.item or ctx.new_id()
        counts = {"in": body.input_tokens, "out": body.output_tokens}
        tokens = (f"Tokens {way}: {count:,}." for way, count in counts.items() if count is not None)
        detail = " ".join([body.summary, *tokens])
        name = f"Writing by {body.model}"
        work.audit("generation.logged", target, name, course=course, detail=detail)
        return schemas.LoggedGeneration(id=target)

    return await ctx.idempotent(body, create)


async def visible_run(ctx: RequestContext, run: UUID) -> StoredRun:
    async with ctx.work() as work:
        stored = await store.get(work, run)
    if stored is None or not ctx.caller.may_see(stored.course):
        raise not_found("run")
    return stored

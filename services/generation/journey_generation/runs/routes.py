from typing import Self
from uuid import UUID

from pydantic import model_validator

from journey_contracts.base import Name, Note
from journey_contracts.items import Edit, ItemsRequest
from journey_generation.design.routes import require_shell
from journey_generation.parameters import Mode, Oversight, Wishes
from journey_generation.peers import Others
from journey_generation.runs import life, store
from journey_generation.runs.actions import RunAction, act, confirm_passages, require_control
from journey_generation.runs.run import Revision, RunStatus, Specification, StoredRun
from journey_generation.runs.views import Run, described
from journey_generation.workbench import threads
from journey_generation.workflow.review import specification_of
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
from journey_runtime.postgres import WhereClause
from journey_school.courses import require_course, visible_courses

routes = Routes("generation")


class _Unattended(Oversight):
    mode: Mode = Mode.AUTO
    """A program can't answer a pause, so here it pauses only if asked to."""


class NewRun(Wishes, _Unattended):
    course: UUID
    concept: Name
    """Its id, or any of its names."""
    objective: UUID | None = None
    """By default, the one that the concept addresses and that has the fewest items."""


class NewRevision(_Unattended):
    """With neither an edit nor an instruction, the item is only checked and scored again."""

    version: int
    """The version that you read, which must still be the latest."""
    edit: Edit | None = None
    instruction: Note | None = None
    """The change that you want, in words."""

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if self.edit and self.instruction:
            raise ValueError("give an edit or an instruction, and not both")
        return self


@routes.post("/v1/runs", STAFF, status=202)
async def start_run(body: NewRun, ctx: IdempotentContext) -> Run:
    """Drafts one question. If the concept is not confirmed, it pauses with passages to confirm."""
    await require_course(ctx, body.course)
    others = Others(ctx.runtime, ctx.caller.institution)
    concept, objective = await others.standing(body.course, body.concept), None
    if body.objective:
        listed = {each.id: each for each in (await others.outline(body.course)).objectives}
        objective = found(listed.get(body.objective), "approved objective")
    known = {"concept": concept.id, "concept_name": concept.name, "objective": objective}
    return await _begin(ctx, body, body.course, Specification.model_validate(dict(body) | known))


@routes.post("/v1/items/{item}/revisions", STAFF, status=202)
async def revise_item(item: UUID, body: NewRevision, ctx: IdempotentContext) -> Run:
    """Applies an edit, checks and scores the result, and adds it to the bank as a new version."""
    held = await Others(ctx.runtime, ctx.caller.institution).items(ItemsRequest(items=(item,)))
    if not held or not ctx.caller.may_see(held[0].course):
        raise not_found("item")
    wanted = specification_of(held[0], Revision(item=item, **dict(body)), body)
    return await _begin(ctx, body, held[0].course, wanted)


async def _begin(ctx: RequestContext, body: object, course: UUID, wanted: Specification) -> Run:
    async def create(work: Work) -> Run:
        await require_shell(work, wanted.shell)
        key = ctx.new_id()
        await threads.open_thread(work, key, course, work.actor, subject=key)
        return described(await life.begin(work, life.new_run(work, key, course, wanted, key)))

    return await ctx.idempotent(body, create)


@routes.get("/v1/runs", STAFF)
async def list_runs(
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    batch: UUID | None = None,
    status: RunStatus | None = None,
    mine: bool = False,
) -> Page[Run]:
    """Newest first."""
    where = WhereClause()
    where.among("course", await visible_courses(ctx, course))
    where.add("batch = ?", batch)
    where.add("status = ?", status)
    where.add("requested_by = ?", ctx.caller.sub if mine else None)
    order = window.falling("created_at", "runs", where)
    async with ctx.work() as work:
        return window.page([described(each) for each in await store.listed(work, where, order)])


@routes.get("/v1/runs/{run}", STAFF)
async def get_run(run: UUID, ctx: Context) -> Run:
    return described(await visible_run(ctx, run))


@routes.post("/v1/runs/{run}/actions", STAFF)
async def act_on_run(run: UUID, body: RunAction, ctx: IdempotentContext) -> Run:
    """Answers its pause, cancels it or resumes it."""
    seen = await visible_run(ctx, run)
    require_control(ctx, seen.requested_by, seen.course)
    await confirm_passages(ctx, seen, body)

    async def create(work: Work) -> Run:
        return described(await act(work, found(await store.locked(work, run), "run"), body))

    return await ctx.idempotent(body, create)


async def visible_run(ctx: RequestContext, run: UUID) -> StoredRun:
    async with ctx.work() as work:
        stored = await store.get(work, run)
    if stored is None or not ctx.caller.may_see(stored.course):
        raise not_found("run")
    return stored

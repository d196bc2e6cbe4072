from typing import Annotated

from fastapi import Path

from journey_contracts.base import derived_id
from journey_generation.item_design import store
from journey_generation.item_design.proficiency import ProjectAll
from journey_generation.item_design.task_shells import SHIPPED, Shell
from journey_items.misconceptions import MISCONCEPTIONS
from journey_runtime import Problem, Work, found
from journey_runtime.http import ADMIN, STAFF, UNSET, ConditionalContext, Context, Routes, etag_of

routes = Routes("generation")

_MOST_SHELLS = 60
ShellName = Annotated[str, Path(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class ShellInUse(Shell):
    etag: str


def _in_use(shell: Shell) -> ShellInUse:
    return ShellInUse(**dict(shell), etag=etag_of(shell))


@routes.get("/v1/task-shells", STAFF)
async def list_task_shells(ctx: Context) -> dict[str, ShellInUse]:
    async with ctx.work() as work:
        return {name: _in_use(shell) for name, shell in (await store.school_shells(work)).items()}


@routes.put("/v1/task-shells/{shell}", ADMIN)
async def put_task_shell(shell: ShellName, body: Shell, ctx: ConditionalContext) -> ShellInUse:
    """Adds one, or replaces one for this school. To take one out of use, disable it."""
    async with ctx.work() as work:
        await store.lock_design(work)
        shells = await store.school_shells(work)
        existing = shells.get(shell)
        if existing and UNSET in ctx.request.headers.get("if-match", ""):
            detail = f"“{existing.title}” has that short name. Choose another, or edit that kind."
            raise Problem(412, "name-taken", detail)
        ctx.require_unchanged(etag_of(existing) if existing else UNSET)
        if len({*shells, shell}) > _MOST_SHELLS:
            raise Problem(409, "too-many", f"A school has at most {_MOST_SHELLS} task shells.")
        await store.save_shell(work, shell, body)
        await _changed(work, shell, body)
    return _in_use(body)


@routes.delete("/v1/task-shells/{shell}", ADMIN)
async def restore_task_shell(shell: ShellName, ctx: Context) -> Shell:
    """Puts a shipped shell back as it came."""
    shipped = found(SHIPPED.get(shell), "shipped shell")
    async with ctx.work() as work:
        await store.lock_design(work)
        await store.remove_shell(work, shell)
        await _changed(work, shell, shipped)
    return shipped


@routes.get("/v1/misconception-categories", STAFF)
async def list_misconception_categories() -> dict[str, str]:
    return MISCONCEPTIONS


async def _changed(work: Work, name: str, shell: Shell) -> None:
    work.audit("task_shell.changed", derived_id(name), shell.title)
    await work.queue_unless_waiting(ProjectAll())

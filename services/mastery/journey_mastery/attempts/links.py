"""The ids that attempts wait on, and linking them to students and questions."""

from typing import Annotated
from uuid import UUID

from fastapi import Query
from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import Role
from journey_mastery import follow_up_store
from journey_mastery.attempts import outside_ids
from journey_mastery.attempts import outside_id_store
from journey_mastery.attempts.outside_ids import AliasKind
from journey_mastery.attempts.ended_terms import answer_cautions, ask_ended_terms
from journey_mastery.attempts.outside_id_store import OutsideId
from journey_runtime import Problem, not_found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Confirmed,
    Context,
    Page,
    Paging,
    RequestContext,
    Routes,
    Window,
    require_confirmed,
)
from journey_runtime.postgres import WhereClause

routes = Routes("attempts")


class Links(Model):
    links: dict[UUID, UUID | None] = Field(max_length=5000)
    """The student or item for each outside id's `id`. Null undoes a link."""
    everywhere: bool = False
    """An item's id means the same in all of that system's exams. Not for imported columns."""


def _visible_to(ctx: RequestContext) -> WhereClause:
    """Faculty link the columns of their own courses' imports."""
    where = WhereClause()
    if ctx.caller.role is not Role.ADMIN:
        where.add("kind = 'item' AND course = ANY(?)", ctx.caller.courses)
    return where


@routes.get("/v1/outside-ids", STAFF)
async def list_outside_ids(
    ctx: Context,
    window: Paging,
    waiting: bool = True,
    kind: AliasKind | None = None,
    exam: Annotated[UUID | None, Query(description="All of its items' ids, linked or not.")] = None,
    alias: Annotated[UUID | None, Query(alias="id", description="One, linked or not.")] = None,
) -> Page[OutsideId]:
    """Those that no student or item is known for or, with `waiting=false`, the others."""
    where = _visible_to(ctx)
    where.add("(target IS NULL) = ?", None if exam or alias else waiting)
    where.add("kind = ?", kind)
    where.add("in_exam = ?", exam)
    where.add("id = ?", alias)
    async with ctx.work() as work:
        return window.page(await outside_id_store.outside_ids(work, where, window))


@routes.put("/v1/outside-ids", STAFF, status=204)
async def link_outside_ids(
    body: Links, ctx: ConditionalContext, confirm: Confirmed = False
) -> None:
    """All their attempts, past and future, then count for those students and items.

    With If-Match, give the `etag` of each of them.
    """
    where = _visible_to(ctx)
    where.add("id = ANY(?)", list(body.links))
    ended = [] if confirm else await ask_ended_terms(ctx)
    async with ctx.work() as work:
        await follow_up_store.lock_attempts(work)
        window = Window(None, len(body.links) + 1)
        held = await outside_id_store.outside_ids(work, where, window, unused_too=True)
        if len(held) < len(body.links):
            raise not_found("outside id")
        for alias in held:
            ctx.require_unchanged(alias.etag)
            if body.everywhere and (alias.kind != "item" or alias.course):
                detail = "Only a question's id from another system can hold in all of its exams."
                raise Problem(422, "invalid-request", detail)
        names = [alias.name for alias in held]
        before = await outside_id_store.counted_under(work, names) if ended else {}
        for alias in held:
            target = body.links[alias.id]
            if not await outside_id_store.link(work, alias, target, everywhere=body.everywhere):
                raise not_found("student or question of that course")
            work.publish(_audited(alias, target))
        await outside_ids.resolve_again(work, [], names)
        after = await outside_id_store.counted_under(work, names) if ended else {}
        moved = (before.get(key) or after[key] for key in before.keys() ^ after.keys())
        require_confirmed(answer_cautions(ended, moved, "changes what is counted for"), confirm)


def _audited(alias: OutsideId, target: UUID | None) -> ActionAudited:
    """A student's outside id is theirs, and stays out of the log."""
    name = "A student's id from another system"
    detail = f"Linked to {target}"
    if alias.kind == "item":
        name = f"{alias.name} in {alias.exam_title}" if alias.exam_title else alias.name
        detail = "Linked to a question"
    return ActionAudited(
        action="outside_id.linked",
        target=alias.id,
        target_name=name,
        course=alias.course,
        detail=detail if target else "The link was undone",
    )

"""A student's attempts, and linking the outside ids that attempts wait on."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_mastery.access import courses_of
from journey_mastery.attempts import outside_id_store
from journey_mastery.attempts.ended_terms import answer_cautions
from journey_mastery.attempts.outside_id_store import resolve_aliases
from journey_mastery.attempts.outside_ids import AliasKind
from journey_mastery.attempts.schemas import CountedAttempt, Links, OutsideId
from journey_mastery.attempts.scoring import in_courses
from journey_mastery.attempts.store import counted_attempts
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import lock_attempts
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import (
    MENTOR,
    STAFF,
    ConditionalContext,
    Confirmed,
    Context,
    Page,
    Paging,
    Routes,
    Window,
    require_confirmed,
)
from journey_school.terms import ended_terms

routes = Routes("attempts")


@routes.get("/v1/students/{student}/attempts", MENTOR)
async def list_attempts(
    student: UUID, ctx: Context, window: Paging, course: UUID | None = None
) -> Page[CountedAttempt]:
    """Those that count, newest first."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        attempts = (await counted_attempts(work, students=[student]))[::-1]
    ids = [attempt.id for attempt in attempts]
    start = ids.index(window.after) + 1 if window.after in ids else 0
    shown = in_courses(attempts[start:], courses)[: window.limit]
    counted = [CountedAttempt(**row._asdict(), item_version=row.version.number) for row in shown]
    return window.page(counted)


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
    async with ctx.work() as work:
        listed = await outside_id_store.outside_ids(
            work,
            ctx.caller,
            window,
            ids=[alias] if alias else None,
            waiting=None if exam or alias else waiting,
            kind=kind,
            exam=exam,
        )
    return window.page(listed)


@routes.put("/v1/outside-ids", STAFF, status=204)
async def link_outside_ids(
    body: Links, ctx: ConditionalContext[Deps], confirm: Confirmed = False
) -> None:
    """All their attempts, past and future, then count for those students and items.

    With If-Match, give the `etag` of each of them.
    """
    ended = [] if confirm else await ended_terms(ctx)
    async with ctx.work() as work:
        await lock_attempts(work)
        window = Window(None, len(body.links) + 1)
        aliases = await outside_id_store.outside_ids(
            work, ctx.caller, window, ids=list(body.links), unused_too=True
        )
        if len(aliases) < len(body.links):
            raise not_found("outside id")
        for alias in aliases:
            ctx.require_unchanged(alias.etag)
            if body.everywhere and (alias.kind != "item" or alias.course):
                detail = "Only a question's id from another system can hold in all of its exams."
                raise Problem(422, "invalid-request", detail)
        names = [alias.name for alias in aliases]
        before = await outside_id_store.counted_under(work, names) if ended else {}
        for alias in aliases:
            target = body.links[alias.id]
            if not await outside_id_store.link(work, alias, target, everywhere=body.everywhere):
                raise not_found("student or question of that course")
            _audit_link(work, alias, target)
        await resolve_aliases(work, [], names)
        after = await outside_id_store.counted_under(work, names) if ended else {}
        moved = (before.get(key) or after[key] for key in before.keys() ^ after.keys())
        require_confirmed(answer_cautions(ended, moved, "changes what is counted for"), confirm)


def _audit_link(work: Work, alias: OutsideId, target: UUID | None) -> None:
    """A student's outside id is theirs, and stays out of the log."""
    name = "A student's id from another system"
    detail = f"Linked to {target}"
    if alias.kind == "item":
        name = f"{alias.name} in {alias.exam_title}" if alias.exam_title else alias.name
        detail = "Linked to a question"
    detail = detail if target else "The link was undone"
    work.audit("outside_id.linked", alias.id, name, course=alias.course, detail=detail)

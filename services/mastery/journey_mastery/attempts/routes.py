"""A student's attempts, and the ids that attempts wait on."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.reports import ActionAudited
from journey_mastery import pending
from journey_mastery.access import courses_of
from journey_mastery.attempts import aliases
from journey_mastery.attempts.aliases import Kind
from journey_mastery.attempts.scoring import attempts_where
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MENTOR

routes = Routes("attempts")


class CountedAttempt(Model):
    id: UUID
    outside_id: str
    item: UUID
    item_version: int
    exam: UUID | None
    at: datetime
    option: str | None
    score: float


class OutsideId(Model):
    id: UUID
    kind: Kind
    system: str
    """An integration's id, a course's imports, or a system that the roster names."""
    name: str
    target: UUID | None
    """The student or item that it stands for. While it is null, its attempts wait."""
    attempts: int
    suggestion: UUID | None
    """The one student who has this id in another of the roster's systems."""


class Links(Model):
    links: dict[UUID, UUID | None] = Field(max_length=5000)
    """The student or item for each outside id's `id`. Null undoes a link."""


@routes.get("/v1/students/{student}/attempts", MENTOR)
async def list_attempts(
    student: UUID, call: Call, window: Paging, course: UUID | None = None
) -> Page[CountedAttempt]:
    """Those that count, newest first."""
    async with call.work() as work:
        courses = await courses_of(work, call, student, course)
        attempts = (await attempts_where(work, "whose.target = $1", student))[::-1]
    start = next((at + 1 for at, each in enumerate(attempts) if each.id == window.after), 0)
    shown = [it for it in attempts[start:] if courses is None or it.facts.course in courses]
    return window.page(
        [
            CountedAttempt(**each._asdict(), item_version=each.edition.version)
            for each in shown[: window.limit]
        ]
    )


@routes.get("/v1/outside-ids", ADMIN)
async def list_outside_ids(
    call: Call, window: Paging, waiting: bool = True, kind: Kind | None = None
) -> Page[OutsideId]:
    """Those that no student or item is known for or, with `waiting=false`, the others."""
    where = Conditions()
    where.add("(target IS NULL) = ?", waiting)
    where.add("kind = ?", kind)
    order = window.rising("name", "aliases", where)
    counted = (
        "attempts WHERE stands AND NOT withdrawn AND aliases.id IN (student_alias, item_alias)"
    )
    query = f"""
        SELECT *, (SELECT count(*) FROM {counted}) AS attempts,
            (SELECT min(student::text)::uuid FROM roster_ids WHERE value = name AND kind = 'student'
             HAVING count(DISTINCT student) = 1) AS suggestion
        FROM aliases
        WHERE {where} AND (own IS NULL OR target IS DISTINCT FROM own)
          AND EXISTS (SELECT FROM {counted}) {order}
    """
    async with call.work() as work:
        return window.page(await fetch_all(work.db, OutsideId, query, *where.values))


@routes.put("/v1/outside-ids", ADMIN, status=204)
async def link_outside_ids(body: Links, call: Call) -> None:
    """All their attempts, past and future, then count for those students and items."""
    query = """
        UPDATE aliases SET linked = $2 WHERE id = $1 AND ($2::uuid IS NULL OR CASE kind
            WHEN 'student' THEN $2 IN (SELECT id FROM students WHERE id = $2)
            ELSE $2 IN (SELECT id FROM items WHERE id = $2) END)
        RETURNING kind
    """
    async with call.work() as work:
        await pending.lock_attempts(work)
        for alias, target in body.links.items():
            kind = found(
                await work.db.fetchval(query, alias, target), "outside id, student or item"
            )
            detail = f"{kind} {target}" if target else "undone"
            work.publish(ActionAudited(action="outside_id.linked", target=alias, detail=detail))
        await aliases.resolve(work, body.links)

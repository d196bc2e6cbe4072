"""What senders call students and items, and whom or what each name stands for."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.students import outside_mark
from journey_mastery import pending
from journey_runtime.work import Work

Kind = Literal["student", "item"]

# An item's export adds its version.
_OUR_ID = re.compile(
    r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?: v(\d{1,6}))?", re.IGNORECASE
)
# An id that two students or two items have stands for neither.
_RESOLVE = """
    UPDATE aliases SET target = now.target FROM (
        SELECT id, target AS was, coalesce(linked, CASE kind
            WHEN 'student' THEN coalesce(
                (SELECT id FROM students WHERE id = own),
                (SELECT min(student::text)::uuid FROM roster_ids
                 WHERE value = alias.name AND system = alias.system HAVING count(*) = 1))
            ELSE coalesce(
                (SELECT id FROM items WHERE id = own AND course = coalesce(alias.course, course)),
                (SELECT min(id::text)::uuid FROM items
                 WHERE outside_id = alias.name AND course = coalesce(alias.course, course)
                 HAVING count(*) = 1))
            END) AS target
        FROM aliases AS alias WHERE id = ANY($1)
    ) AS now
    WHERE aliases.id = now.id AND aliases.target IS DISTINCT FROM now.target
    RETURNING aliases.id, kind, was, now.target
"""


class Alias(NamedTuple):
    kind: Kind
    system: str
    course: UUID | None
    """If set, the name is looked for in this course alone."""
    name: str

    def id_in(self, institution: UUID) -> UUID:
        return derived_id(institution, *self)


def our_id(name: str) -> UUID | None:
    return UUID(found[1]) if (found := _OUR_ID.fullmatch(name)) else None


def version_in(name: str) -> int | None:
    return int(found[2]) if " v" in name and (found := _OUR_ID.fullmatch(name)) else None


async def targets_of(work: Work, aliases: dict[UUID, Alias]) -> dict[UUID, UUID | None]:
    """Adds those that are new."""
    query = "SELECT id, target FROM aliases WHERE id = ANY($1)"
    targets = {row["id"]: row["target"] for row in await work.db.fetch(query, list(aliases))}
    if new := [key for key in aliases if key not in targets]:
        await work.db.executemany(
            """
            INSERT INTO aliases (id, kind, system, course, name, own)
            VALUES ($1, $2, $3, $4, $5, $6)
            """,
            [(key, *aliases[key], our_id(aliases[key].name)) for key in new],
        )
        targets |= dict.fromkeys(new)
        targets |= {row["id"]: row["target"] for row in await work.db.fetch(_RESOLVE, new)}
    return targets


async def erased_until(work: Work, aliases: dict[Alias, UUID]) -> dict[UUID, datetime]:
    """For those that stand for an erased student, the time up to which no attempt is taken."""
    if not await work.db.fetchval("SELECT EXISTS (SELECT FROM erased_students)"):
        return {}
    students = {key: it for it, key in aliases.items() if it.kind == "student"}
    query = """
        SELECT alias, until FROM unnest($1::uuid[], $2::uuid[], $3::uuid[])
            AS sent (alias, mark, own), LATERAL (
            SELECT until FROM erased_ids WHERE mark = sent.mark UNION ALL
            SELECT '9999-01-01' FROM erased_students WHERE student = own) AS erased
        ORDER BY until
    """
    marks = [outside_mark(work.institution, it.system, it.name) for it in students.values()]
    own = [our_id(it.name) for it in students.values()]
    return {row[0]: row[1] for row in await work.db.fetch(query, list(students), marks, own)}


async def of_targets(work: Work, targets: Collection[UUID]) -> list[UUID]:
    rows = await work.db.fetch("SELECT id FROM aliases WHERE target = ANY($1)", list(targets))
    return [row["id"] for row in rows]


async def resolve_again(work: Work, changed: Collection[UUID], names: Collection[str]) -> None:
    """After a change of those students or items, which now go by those names."""
    query = "SELECT id FROM aliases WHERE target = ANY($1) OR own = ANY($1) OR name = ANY($2)"
    await resolve(work, [row["id"] for row in await work.db.fetch(query, list(changed), names)])


async def resolve(work: Work, aliases: Collection[UUID]) -> None:
    moved = await work.db.fetch(_RESOLVE, list(aliases))
    bereft = [row["was"] for row in moved if row["kind"] == "student"]
    await pending.rescore(work, [row["id"] for row in moved], bereft)

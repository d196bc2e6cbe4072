"""What senders call students and items, and whom or what each name stands for."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID, uuid4

from journey_contracts.base import UUID_PATTERN
from journey_contracts.students import outside_mark
from journey_mastery import follow_up_store
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Work

AliasKind = Literal["student", "item"]

# An item's export adds its version.
_OUR_ID = re.compile(rf"({UUID_PATTERN})(?: v(\d{{1,6}}))?", re.IGNORECASE)
_QUESTION_NUMBER = re.compile(r"((?:q|qu|question|item|no|#)?[ ._-]*)([0-9]{1,3})[a-z]?", re.I)
# An id that two students or two items have stands for neither. An exam keeps the item that it had,
# and an import's student the answers that they had, when a second item or a dropped course follows.
_RESOLVE = """
    UPDATE aliases SET target = now.target FROM (
        SELECT id, target AS was, coalesce(linked, CASE kind
            WHEN 'student' THEN coalesce(
                (SELECT id FROM students WHERE id = own),
                (SELECT id FROM students WHERE id = coalesce(
                    (SELECT linked FROM aliases
                     WHERE alias.course IS NOT NULL AND course IS NULL AND kind = 'student'
                       AND name = alias.name AND system = alias.system LIMIT 1),
                    (SELECT min(student::text)::uuid FROM roster_ids
                     WHERE value = alias.name AND system = alias.system HAVING count(*) = 1))
                 AND (alias.course IS NULL OR id = alias.target
                      OR has_taken(courses, enrolments, alias.course))))
            ELSE coalesce(
                (SELECT linked FROM aliases
                 WHERE everywhere AND name = alias.name AND system = alias.system LIMIT 1),
                (SELECT id FROM items WHERE id = own AND course = coalesce(alias.course, course)),
                (SELECT id FROM items
                 WHERE id = alias.target AND outside_id = alias.name AND alias.in_exam IS NOT NULL
                   AND NOT alias.needs_link),
                (SELECT min(id::text)::uuid FROM items
                 WHERE outside_id = alias.name AND course = coalesce(alias.course, course)
                   AND NOT alias.needs_link
                 HAVING count(*) = 1))
            END) AS target
        FROM aliases AS alias WHERE id = ANY($1)
    ) AS now
    WHERE aliases.id = now.id AND aliases.target IS DISTINCT FROM now.target
    RETURNING aliases.id, kind, was, now.target
"""


class Alias(NamedTuple):
    kind: AliasKind
    system: str
    course: UUID | None
    """If set, the name is looked for in this course alone."""
    name: str
    in_exam: UUID | None = None
    """Every quiz has a Q1, so an item's name holds in one exam."""


class StoredAlias(NamedTuple):
    id: UUID
    target: UUID | None


class QuestionNumber(NamedTuple):
    prefix: str
    number: int


def question_number(name: str) -> QuestionNumber | None:
    """For a name such as Q1 or 7, which any quiz may have."""
    found = _QUESTION_NUMBER.fullmatch(name)
    return QuestionNumber(found[1].lower(), int(found[2])) if found else None


def of_item(sender: str, course: UUID | None, name: str, exam: UUID | None) -> Alias:
    return Alias("item", sender, course, name, None if our_id(name) else exam)


def our_id(name: str) -> UUID | None:
    return UUID(found[1]) if (found := _OUR_ID.fullmatch(name)) else None


def version_in(name: str) -> int | None:
    return int(found[2]) if " v" in name and (found := _OUR_ID.fullmatch(name)) else None


async def known(work: Work, aliases: Collection[Alias]) -> dict[Alias, StoredAlias]:
    query = f"SELECT id, target, {', '.join(Alias._fields)} FROM aliases WHERE name = ANY($1)"
    rows = await work.db.fetch(query, {alias.name for alias in aliases})
    held = {Alias(*alias): StoredAlias(key, target) for key, target, *alias in rows}
    return {alias: held[alias] for alias in aliases if alias in held}


async def stored(
    work: Work, aliases: Collection[Alias], needing_links: Collection[Alias] = ()
) -> dict[Alias, StoredAlias]:
    """Adds those that are new. Hold the lock on attempts.

    New ones in `needing_links` stand for nothing until a person links them.
    """
    held = await known(work, aliases)
    if new := {alias: uuid4() for alias in aliases if alias not in held}:
        await work.db.executemany(
            """
            INSERT INTO aliases (id, kind, system, course, name, in_exam, own, needs_link)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            """,
            [
                (key, *alias, our_id(alias.name), alias in needing_links)
                for alias, key in new.items()
            ],
        )
        resolved = await work.db.fetch(_RESOLVE, list(new.values()))
        targets = {row["id"]: row["target"] for row in resolved}
        held |= {alias: StoredAlias(key, targets.get(key)) for alias, key in new.items()}
    return held


async def targets_of(
    work: Work, aliases: Collection[UUID]
) -> tuple[dict[UUID, UUID | None], set[UUID]]:
    """By alias. With them come the students among them who have no records so far."""
    query = """
        SELECT id, target,
               (SELECT NOT has_records FROM students WHERE students.id = target) AS is_new
        FROM aliases WHERE id = ANY($1)
    """
    rows = await work.db.fetch(query, aliases)
    new_students = {row["target"] for row in rows if row["is_new"]}
    return {row["id"]: row["target"] for row in rows}, new_students


async def erased_until(work: Work, students: Collection[Alias]) -> dict[Alias, datetime]:
    """For those that stand for an erased student, the time up to which no attempt is taken."""
    if not await work.db.fetchval("SELECT EXISTS (SELECT FROM erased_students)"):
        return {}
    query = """
        SELECT place, until FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY
            AS sent (mark, own, place), LATERAL (
            SELECT until FROM erased_ids WHERE mark = sent.mark UNION ALL
            SELECT '9999-01-01' FROM erased_students WHERE student = own) AS erased
        ORDER BY until
    """
    aliases = list(students)
    marks = [outside_mark(work.institution, alias.system, alias.name) for alias in aliases]
    own = [our_id(alias.name) for alias in aliases]
    return {aliases[place - 1]: until for place, until in await work.db.fetch(query, marks, own)}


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
    await follow_up_store.rescore(work, [row["id"] for row in moved], bereft)
    gaining = [row["target"] for row in moved if row["kind"] == "student"]
    await publish_who_has_records(work, {*bereft, *gaining})

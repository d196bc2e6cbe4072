from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID, uuid4

from journey_contracts.formatting import shortened
from journey_contracts.students import outside_mark
from journey_mastery.attempts.ended_terms import DatedAnswer
from journey_mastery.attempts.outside_ids import (
    Alias,
    AliasKind,
    StoredAlias,
    Targets,
    our_id,
    question_number,
)
from journey_mastery.attempts.revisions import AttemptRevision
from journey_mastery.attempts.schemas import OutsideId
from journey_mastery.attempts.store import COUNTED
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import queue_after_scores_change
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Work
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Window, etag_of
from journey_runtime.postgres import WhereClause, fetch_column

_IN_USE = "attempts WHERE stands AND NOT withdrawn AND aliases.id IN (student_alias, item_alias)"
_STEM = """
    SELECT concat_ws(' ', change->'content'->>'vignette', change->'content'->>'lead_in')
    FROM items JOIN item_versions ON item = items.id AND item_versions.version = items.version
    WHERE items.id = {}
"""
_SAME_NAME = """(
    SELECT min(named.id::text)::uuid FROM items AS named
    WHERE kind = 'item' AND target IS NULL AND named.course = aliases.course
      AND lower(named.outside_id) = lower(name) HAVING count(*) = 1)
"""


# Works out each alias's target. An id that two students or two items have stands for neither.
# But an exam keeps the item that it had when a second item gets the same id, and a student keeps
# their imported answers when they drop the course.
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


async def find_aliases(work: Work, aliases: Collection[Alias]) -> dict[Alias, StoredAlias]:
    query = f"SELECT id, target, {', '.join(Alias._fields)} FROM aliases WHERE name = ANY($1)"
    rows = await work.db.fetch(query, {alias.name for alias in aliases})
    stored = {Alias(*alias): StoredAlias(key, target) for key, target, *alias in rows}
    return {alias: stored[alias] for alias in aliases if alias in stored}


async def find_or_add_aliases(
    work: Work, aliases: Collection[Alias], needing_links: Collection[Alias] = ()
) -> dict[Alias, StoredAlias]:
    """Hold the attempts lock.

    New ones in `needing_links` stand for nothing until a person links them.
    """
    stored = await find_aliases(work, aliases)
    if new := {alias: uuid4() for alias in aliases if alias not in stored}:
        query = """
            INSERT INTO aliases (id, kind, system, course, name, in_exam, own, needs_link)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        """
        rows = [(new[alias], *alias, our_id(alias.name), alias in needing_links) for alias in new]
        await work.db.executemany(query, rows)
        resolved = await work.db.fetch(_RESOLVE, list(new.values()))
        targets = {row["id"]: row["target"] for row in resolved}
        stored |= {alias: StoredAlias(key, targets.get(key)) for alias, key in new.items()}
    return stored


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
    our_ids = [our_id(alias.name) for alias in aliases]
    rows = await work.db.fetch(query, marks, our_ids)
    return {aliases[place - 1]: until for place, until in rows}


async def aliases_of_targets(work: Work, targets: Collection[UUID]) -> list[UUID]:
    return await fetch_column(work.db, "SELECT id FROM aliases WHERE target = ANY($1)", targets)


async def resolve_aliases(
    work: Work[Deps], changed: Collection[UUID], names: Collection[str]
) -> None:
    """Resolves again the aliases of those changed students or items, and all with those names."""
    query = "SELECT id FROM aliases WHERE target = ANY($1) OR own = ANY($1) OR name = ANY($2)"
    aliases = await fetch_column(work.db, query, list(changed), names)
    moved = await work.db.fetch(_RESOLVE, aliases)
    of_students = [row for row in moved if row["kind"] == "student"]
    former = {row["was"] for row in of_students if row["was"]}
    await queue_after_scores_change(work, [row["id"] for row in moved], former)
    await publish_who_has_records(work, former | {row["target"] for row in of_students})


async def alias_targets(
    work: Work, revisions: Iterable[AttemptRevision]
) -> tuple[Targets, set[UUID]]:
    """Whom and what the revisions are about, and which of those students have no records yet."""
    aliases = {alias for row in revisions for alias in (row.student_alias, row.item_alias)}
    query = """
        SELECT id, target,
               (SELECT NOT has_records FROM students WHERE students.id = target) AS is_first_timer
        FROM aliases WHERE id = ANY($1)
    """
    rows = await work.db.fetch(query, aliases)
    first_timers = {row["target"] for row in rows if row["is_first_timer"]}
    return {row["id"]: row["target"] for row in rows}, first_timers


def _is_numbered_column(course: UUID | None, kind: AliasKind, name: str) -> bool:
    return bool(kind == "item" and course and question_number(name))


async def outside_ids(
    work: Work,
    caller: Caller,
    window: Window,
    *,
    ids: Collection[UUID] | None = None,
    waiting: bool | None = None,
    kind: AliasKind | None = None,
    exam: UUID | None = None,
    unused_too: bool = False,
) -> list[OutsideId]:
    """Faculty see only the columns of their own courses' imports."""
    where = WhereClause()
    where.add("kind = 'item' AND course = ANY(?)", caller.visible_courses)
    where.among("id", ids)
    where.add("(target IS NULL) = ?", waiting)
    where.add("kind = ?", kind)
    where.add("in_exam = ?", exam)
    order = window.rising("name", "aliases", where)
    in_use = f"(own IS NULL OR target IS DISTINCT FROM own) AND EXISTS (SELECT FROM {_IN_USE})"
    query = f"""
        SELECT *, in_exam AS exam, (SELECT count(*) FROM {_IN_USE}) AS attempts,
            (SELECT title FROM exams WHERE exams.id = in_exam) AS exam_title,
            ({_STEM.format("aliases.target")}) AS stem,
            ({_STEM.format(_SAME_NAME)}) AS suggested_stem,
            coalesce({_SAME_NAME}, (
             SELECT min(student::text)::uuid FROM roster_ids JOIN students ON students.id = student
             WHERE value = name AND kind = 'student'
               AND (aliases.course IS NULL OR has_taken(courses, enrolments, aliases.course))
             HAVING count(DISTINCT student) = 1)) AS suggestion
        FROM aliases WHERE {where} AND {"true" if unused_too else in_use} {order}
    """
    return [
        OutsideId(
            **row,
            target_stem=row["stem"] and shortened(row["stem"]),
            is_by_number=bool(row["target"] and not row["linked"])
            and _is_numbered_column(row["course"], row["kind"], row["name"]),
            suggestion_stem=row["suggested_stem"] and shortened(row["suggested_stem"]),
            etag=etag_of(row["id"], row["target"], row["everywhere"]),
        )
        for row in await work.db.fetch(query, *where.values)
    ]


async def link(work: Work, outside: OutsideId, target: UUID | None, *, everywhere: bool) -> bool:
    """Whether there is such a student or item, in the course that the id was imported into."""
    # Without its link, a column Q1 must not fall back on the bank's Q1.
    needs_link = _is_numbered_column(outside.course, outside.kind, outside.name)
    query = """
        UPDATE aliases SET linked = $2, everywhere = $3 AND $2::uuid IS NOT NULL, needs_link = $4
        WHERE id = $1 AND ($2::uuid IS NULL OR CASE kind
            WHEN 'student' THEN EXISTS (
                SELECT FROM students WHERE id = $2
                AND (aliases.course IS NULL OR has_taken(courses, enrolments, aliases.course)))
            ELSE EXISTS (
                SELECT FROM items WHERE id = $2 AND course = coalesce(aliases.course, course))
            END)
        RETURNING true
    """
    if not await work.db.fetchval(query, outside.id, target, everywhere, needs_link):
        return False
    if everywhere:
        query = """
            UPDATE aliases SET everywhere = false WHERE id <> $1 AND everywhere
            AND (system, name) = (SELECT system, name FROM aliases WHERE id = $1)
        """
        await work.db.execute(query, outside.id)
    return True


async def counted_under(work: Work, names: Collection[str]) -> dict[tuple[UUID, ...], DatedAnswer]:
    """The answers that count under outside ids of these names, by attempt, student and item."""
    query = f"""
        SELECT attempts.id, whose.target AS student, what.target AS item, at,
               (SELECT course FROM items WHERE items.id = what.target) AS course
        FROM {COUNTED} AND (whose.name = ANY($1) OR what.name = ANY($1))
    """
    return {
        (attempt, student, item): DatedAnswer(attempt, course, at)
        for attempt, student, item, at, course in await work.db.fetch(query, list(names))
    }

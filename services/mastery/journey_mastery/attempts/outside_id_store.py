from collections.abc import Collection
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import shortened
from journey_mastery.attempts.outside_ids import AliasKind
from journey_mastery.attempts.outside_ids import question_number
from journey_mastery.attempts.ended_terms import DatedAnswer
from journey_mastery.attempts.scoring import COUNTED
from journey_runtime import Work
from journey_runtime.http import Window, etag_of
from journey_runtime.postgres import WhereClause

_COUNTED = "attempts WHERE stands AND NOT withdrawn AND aliases.id IN (student_alias, item_alias)"
_STEM = """
    SELECT concat_ws(' ', change->'content'->>'vignette', change->'content'->>'lead_in')
    FROM items JOIN item_versions ON item = items.id AND item_versions.version = items.version
    WHERE items.id = {}
"""
_NAMESAKE = """(
    SELECT min(named.id::text)::uuid FROM items AS named
    WHERE kind = 'item' AND target IS NULL AND named.course = aliases.course
      AND lower(named.outside_id) = lower(name) HAVING count(*) = 1)
"""


class OutsideId(Model):
    id: UUID
    kind: AliasKind
    system: str
    """An integration's id, a course's imports, or a system that the roster names."""
    name: str
    course: UUID | None
    """The one that it was imported into."""
    exam: UUID | None
    """An item's id holds in this exam alone."""
    exam_title: str | None
    target: UUID | None
    """The student or item that it stands for. While it is null, its attempts wait."""
    target_stem: str | None
    linked: UUID | None
    """Set if a person chose the target."""
    is_by_number: bool
    """An imported column that only a number such as Q1 ties to its question. Null unlinks it."""
    everywhere: bool
    attempts: int
    suggestion: UUID | None
    """The one student who has this id in another of the roster's systems.

    For an imported column that waits, the one question of its course that has this id.
    """
    suggestion_stem: str | None
    etag: str


def _is_numbered_column(course: UUID | None, kind: AliasKind, name: str) -> bool:
    return bool(kind == "item" and course and question_number(name))


async def outside_ids(
    work: Work, where: WhereClause, window: Window, *, unused_too: bool = False
) -> list[OutsideId]:
    order = window.rising("name", "aliases", where)
    in_use = f"(own IS NULL OR target IS DISTINCT FROM own) AND EXISTS (SELECT FROM {_COUNTED})"
    query = f"""
        SELECT *, in_exam AS exam, (SELECT count(*) FROM {_COUNTED}) AS attempts,
            (SELECT title FROM exams WHERE exams.id = in_exam) AS exam_title,
            ({_STEM.format("aliases.target")}) AS stem,
            ({_STEM.format(_NAMESAKE)}) AS suggested_stem,
            coalesce({_NAMESAKE}, (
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
    alias = outside.id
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
    if not await work.db.fetchval(query, alias, target, everywhere, needs_link):
        return False
    if everywhere:
        query = """
            UPDATE aliases SET everywhere = false WHERE id <> $1 AND everywhere
            AND (system, name) = (SELECT system, name FROM aliases WHERE id = $1)
        """
        await work.db.execute(query, alias)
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

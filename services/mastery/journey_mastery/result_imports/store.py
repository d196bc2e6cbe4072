from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from journey_mastery.attempts.revisions import AttemptRevision
from journey_mastery.attempts.store import REVISION_COLUMNS
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


class FileSummary(NamedTuple):
    exam: UUID
    file: UUID
    title: str
    answers: int
    first_at: datetime
    last_at: datetime


class ImportedAnswer(NamedTuple):
    """An answer that counts, or that waits for a link."""

    entry: AttemptRevision
    student: UUID | None
    student_as_written: str
    item: UUID | None
    item_as_written: str


async def bank_ids(work: Work, course: UUID) -> dict[str, UUID | None]:
    """The ids that the course's items were imported with. One that two have stands for neither."""
    query = """
        SELECT outside_id, CASE WHEN count(*) = 1 THEN min(id::text)::uuid END AS item FROM items
        WHERE course = $1 AND outside_id <> '' GROUP BY outside_id
    """
    return await fetch_mapping(work.db, query, course)


async def students_called(
    work: Work, system: str | None, names: Collection[str], ids: Collection[UUID]
) -> dict[str, UUID]:
    """In the whole school, by their id in that system or any, or by our own."""
    query = """
        SELECT value, student FROM roster_ids
        WHERE value = ANY($2) AND system = coalesce($1, system)
        UNION ALL SELECT id::text, id FROM students WHERE id = ANY($3)
    """
    return await fetch_mapping(work.db, query, system, list(names), list(ids))


async def files_of(work: Work, course: UUID) -> list[FileSummary]:
    query = """
        SELECT exam, file, title, count(*), min(at), max(at)
        FROM exams JOIN attempts ON exam = exams.id
        WHERE imported_into = $1 AND stands AND NOT withdrawn
        GROUP BY exam, file, title ORDER BY min(at), min(received_at)
    """
    return [FileSummary(*row) for row in await work.db.fetch(query, course)]


async def imported_in(work: Work, exams: Collection[UUID]) -> list[ImportedAnswer]:
    query = f"""
        SELECT coalesce(whose.target, whose.own), whose.name, what.target, what.name,
               {REVISION_COLUMNS}
        FROM attempts JOIN aliases AS whose ON whose.id = student_alias
                      JOIN aliases AS what ON what.id = item_alias
        WHERE attempts.exam = ANY($1) AND stands AND NOT withdrawn ORDER BY outside_id
    """
    return [
        ImportedAnswer(AttemptRevision(*entry), student, student_name, item, item_name)
        for student, student_name, item, item_name, *entry in await work.db.fetch(query, exams)
    ]


async def add_exam(work: Work, exam: UUID, title: str, course: UUID, was: UUID | None) -> None:
    """`was` is the same exam under a wrong name, whose keys and links it takes over."""
    query = """
        INSERT INTO exams (id, title, imported_into, courses, keyed_at)
        VALUES ($1, $2, $3, ARRAY[$3::uuid],
                coalesce((SELECT keyed_at FROM exams WHERE id = $4), clock_timestamp()))
    """
    await work.db.execute(query, exam, title, course, was)
    query = """
        INSERT INTO rescorings (exam, item, version, key)
        SELECT $1, item, version, key FROM rescorings WHERE exam = $2
    """
    await work.db.execute(query, exam, was)
    query = """
        INSERT INTO aliases (id, kind, system, course, name, in_exam, linked, target, needs_link)
        SELECT gen_random_uuid(), kind, system, course, name, $1, linked, target, needs_link
        FROM aliases WHERE in_exam = $2
    """
    await work.db.execute(query, exam, was)


async def alias_meanings(work: Work, entries: Collection[AttemptRevision]) -> dict[UUID, str]:
    """For the aliases of these: the student that each stands for, or else its name."""
    ids = {alias for entry in entries for alias in (entry.student_alias, entry.item_alias)}
    query = """
        SELECT id, CASE kind WHEN 'student' THEN coalesce(target::text, name) ELSE lower(name) END
            AS meaning
        FROM aliases WHERE id = ANY($1)
    """
    return await fetch_mapping(work.db, query, ids)

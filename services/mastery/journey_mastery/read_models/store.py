from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any
from uuid import UUID

from journey_contracts.attempts import ExamChanged, ExamQuestion
from journey_contracts.base import Model
from journey_contracts.items import Difficulty, ItemChanged, ItemStatus, ItemUse
from journey_contracts.students import Enrolment, StudentChanged
from journey_mastery.read_models.items import ItemFacts, ItemHistory, VersionFacts, item_facts
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping

# About 80%, 65% and 50% of a class get such items right.
_LIKELY_B = {Difficulty.EASY: -1.6, Difficulty.MEDIUM: -0.8, Difficulty.HARD: 0, None: -0.8}


class StoredStudent(Model):
    id: UUID
    courses: list[UUID]
    """Those that they are in now."""
    advisors: tuple[UUID, ...]
    enrolments: tuple[Enrolment, ...]
    """Of every term."""

    @property
    def courses_taken(self) -> list[UUID]:
        """In any term, the present ones first."""
        return list(dict.fromkeys([*self.courses, *(taken.course for taken in self.enrolments)]))


class StoredExam(Model):
    id: UUID
    title: str
    is_ours: bool
    course: UUID | None
    imported_into: UUID | None
    closes_at: datetime | None
    students: tuple[UUID, ...] | None
    pass_mark: float | None
    questions: tuple[ExamQuestion, ...]


async def students_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, StoredStudent]:
    query = "SELECT * FROM students WHERE id = ANY($1)"
    return {student.id: student for student in await fetch_all(work.db, StoredStudent, query, ids)}


async def find_student(work: Work, student: UUID) -> StoredStudent | None:
    return (await students_by_id(work, [student])).get(student)


async def advises_in(work: Work, advisor: UUID, course: UUID) -> bool:
    query = "SELECT true FROM students WHERE $1 = ANY(courses) AND $2 = ANY(advisors) LIMIT 1"
    return bool(await work.db.fetchval(query, course, advisor))


async def enrolled(work: Work, course: UUID, offering: UUID | None = None) -> list[UUID]:
    """Last term's students stay until its last day. `offering` keeps to those of one term."""
    query = """
        SELECT id FROM students WHERE $1 = ANY(courses) AND (
            $2::uuid IS NULL OR enrolments = '[]'
            OR enrolments @> jsonb_build_array(jsonb_build_object('offering', $2::uuid)))
        ORDER BY id
    """
    return await fetch_column(work.db, query, course, offering)


async def save_students(work: Work, changes: Mapping[UUID, StudentChanged]) -> list[StudentChanged]:
    """Returns those that are newer than what was stored."""
    query = """
        INSERT INTO students AS old (id, version, courses, advisors, enrolments)
        SELECT * FROM jsonb_to_recordset($1)
            AS (student uuid, version bigint, courses uuid[], advisors uuid[], enrolments jsonb)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, courses = excluded.courses, advisors = excluded.advisors,
            enrolments = excluded.enrolments
        WHERE old.version < excluded.version RETURNING id
    """
    saved = await fetch_column(work.db, query, list(changes.values()))
    await work.db.execute("DELETE FROM roster_ids WHERE student = ANY($1)", saved)
    await work.db.executemany(
        "INSERT INTO roster_ids (student, system, value) VALUES ($1, $2, $3)",
        [(student, *pair) for student in saved for pair in changes[student].outside_ids.items()],
    )
    return [changes[student] for student in saved]


async def exams_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, StoredExam]:
    """Newest first."""
    query = """
        SELECT *, keyed_at IS NULL AS is_ours FROM exams WHERE id = ANY($1) ORDER BY created_at DESC
    """
    return {exam.id: exam for exam in await fetch_all(work.db, StoredExam, query, ids)}


async def save_exams(work: Work, changes: Iterable[ExamChanged]) -> None:
    columns = "version, course, title, opens_at, closes_at, students, pass_mark, questions"
    query = f"""
        INSERT INTO exams AS old (id, {columns}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (institution, id) DO UPDATE SET ({columns}) = ($2, $3, $4, $5, $6, $7, $8, $9)
        WHERE old.version < $2
    """
    await work.db.executemany(query, map(attrgetter("exam", *columns.split(", ")), changes))


async def items_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, ItemFacts]:
    query = """
        SELECT id, course, concepts, bloom, editions, objectives, version FROM items
        WHERE id = ANY($1)
    """
    rows = await work.db.fetch(query, ids)
    return {
        item: ItemFacts(course, concepts, bloom, list(map(_version, versions)), objectives, number)
        for item, course, concepts, bloom, versions, objectives, number in rows
    }


def _version(stored: Sequence[Any]) -> VersionFacts:
    """JSON holds its ids as text."""
    version = VersionFacts(*stored)
    if version.concepts is None or version.objectives is None:
        return version
    concepts = [UUID(str(concept)) for concept in version.concepts]
    objectives = [UUID(str(objective)) for objective in version.objectives]
    return version._replace(concepts=concepts, objectives=objectives)


async def item_histories(work: Work, items: Collection[UUID]) -> dict[UUID, ItemHistory]:
    histories: dict[UUID, ItemHistory] = {}
    query = "SELECT item, version, change, seen_at FROM item_versions WHERE item = ANY($1)"
    for item, version, change, seen_at in await work.db.fetch(query, list(items)):
        history = histories.setdefault(item, ItemHistory({}, {}))
        history.versions[version] = ItemChanged.model_validate(change)
        history.seen_at[version] = seen_at.timestamp()
    return histories


async def concepts_tested(work: Work, courses: Collection[UUID] | None) -> dict[UUID, str]:
    """With their names."""
    query = """
        SELECT concept, min(name) AS name FROM targets WHERE $1::uuid[] IS NULL OR course = ANY($1)
        GROUP BY concept
    """
    return await fetch_mapping(work.db, query, courses)


async def courses_with_items(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT DISTINCT course FROM items ORDER BY course")


async def save_item_versions(work: Work, changes: Iterable[ItemChanged]) -> None:
    query = """
        INSERT INTO item_versions AS old (item, version, revision, change) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, item, version) DO UPDATE SET revision = $3, change = $4
        WHERE old.revision < $3
    """
    rows = [(change.item, change.item_version, change.revision, change) for change in changes]
    await work.db.executemany(query, rows)


async def refresh_items(work: Work, items: Collection[UUID]) -> list[ItemChanged]:
    """Saves what each item's versions come to. Returns the current versions."""
    rows = []
    currents = []
    # Earlier versions keep their targets, as students' answers to them still count.
    earlier: list[ItemChanged] = []
    for item, history in (await item_histories(work, items)).items():
        facts = item_facts(history)
        current = history.current
        is_practice = current.status is ItemStatus.APPROVED and current.use is ItemUse.PRACTICE
        likely_b = _LIKELY_B[current.profile.difficulty if current.profile else None]
        rows.append((item, *facts, current.outside_id, is_practice, likely_b))
        currents.append(current)
        earlier += (history.versions[version.number] for version in facts.versions)
    query = """
        INSERT INTO items (id, course, concepts, bloom, editions, objectives, version, outside_id,
                           is_practice, likely_b)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (institution, id) DO UPDATE
        SET concepts = $3, bloom = $4, editions = $5, objectives = $6, version = $7,
            is_practice = $9, likely_b = $10
    """
    await work.db.executemany(query, rows)
    await work.db.execute("DELETE FROM targets WHERE item = ANY($1)", items)
    query = """
        INSERT INTO targets (item, course, concept, name) VALUES ($1, $2, $3, $4)
        ON CONFLICT DO NOTHING
    """
    targets = [
        (version.item, version.course, target.concept, target.name)
        for version in (*currents, *earlier)
        for target in version.targets
    ]
    await work.db.executemany(query, targets)
    return currents


async def items_to_rebuild(work: Work) -> list[UUID]:
    """The next batch of them."""
    query = "SELECT id FROM items WHERE version IS NULL LIMIT 500"
    return await fetch_column(work.db, query)


async def exam_ids(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT id FROM exams")

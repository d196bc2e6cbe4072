import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from journey_mastery.attempts.revisions import AttemptRevision
from journey_mastery.attempts.scoring import (
    ExamKeys,
    ScoredAttempt,
    UnscoredAttempt,
    score_attempts,
)
from journey_mastery.read_models.store import items_by_id
from journey_runtime import Work
from journey_runtime.postgres import WhereClause

REVISION_COLUMNS = ", ".join(f"attempts.{name}" for name in AttemptRevision._fields)
# The attempts that count. `whose.target` is an attempt's student, and `what.target` its item.
COUNTED = """
    attempts JOIN aliases AS whose ON whose.id = student_alias
             JOIN aliases AS what ON what.id = item_alias
    WHERE stands AND NOT withdrawn AND whose.target IS NOT NULL AND what.target IS NOT NULL
"""


async def revisions_of(work: Work, attempts: Collection[UUID]) -> list[AttemptRevision]:
    query = f"SELECT {REVISION_COLUMNS} FROM attempts WHERE id = ANY($1)"
    return [AttemptRevision(*row) for row in await work.db.fetch(query, attempts)]


async def insert_revisions(
    work: Work,
    new: Sequence[AttemptRevision],
    latest: Mapping[UUID, AttemptRevision],
    superseded: Sequence[AttemptRevision],
) -> None:
    if superseded:
        query = "UPDATE attempts SET stands = false WHERE id = ANY($1) AND stands"
        await work.db.execute(query, [revision.id for revision in superseded])
    query = f"""
        INSERT INTO attempts ({", ".join(AttemptRevision._fields)}, stands) SELECT * FROM unnest(
            $1::uuid[], $2::bigint[], $3::bigint[], $4::text[], $5::uuid[], $6::uuid[],
            $7::integer[], $8::uuid[], $9::timestamptz[], $10::text[], $11::float8[],
            $12::boolean[], $13::boolean[], $14::uuid[], $15::boolean[])
    """
    stands = [latest[revision.id] is revision for revision in new]
    await work.db.execute(query, *zip(*new, strict=True), stands)


async def add_exams(work: Work, exams: Iterable[tuple[UUID, str, bool]]) -> None:
    """Each is an id, a title, and whether it was sat elsewhere, which fixes its keys as of now."""
    query = """
        INSERT INTO exams (id, title, keyed_at)
        VALUES ($1, $2, CASE WHEN $3 THEN clock_timestamp() END) ON CONFLICT DO NOTHING
    """
    await work.db.executemany(query, exams)


async def keys_of_exams(work: Work, exams: Collection[UUID]) -> dict[UUID, ExamKeys]:
    if not exams:
        return {}
    query = """
        SELECT id, keyed_at, item, rescorings.version, key
        FROM exams LEFT JOIN rescorings ON exam = id WHERE id = ANY($1)
    """
    by_exam: dict[UUID, ExamKeys] = {}
    for exam, keyed_at, item, version, key in await work.db.fetch(query, list(exams)):
        until = keyed_at.timestamp() if keyed_at else -math.inf
        keys = by_exam.setdefault(exam, ExamKeys(until, {}))
        if key:
            keys.rescored[item, version] = key
    return by_exam


async def with_scores(work: Work, attempts: Sequence[UnscoredAttempt]) -> list[ScoredAttempt]:
    items = await items_by_id(work, {attempt.item for attempt in attempts})
    exams = await keys_of_exams(work, {attempt.exam for attempt in attempts if attempt.exam})
    return score_attempts(attempts, items, exams)


async def attempts_where(work: Work, condition: str, *arguments: object) -> list[ScoredAttempt]:
    """For other stores. The condition narrows COUNTED."""
    query = f"""
        SELECT attempts.id, outside_id, whose.target, what.target, exam, at, option, item_version,
               score
        FROM {COUNTED} AND {condition}
    """
    rows = await work.db.fetch(query, *arguments)
    return await with_scores(work, list(map(UnscoredAttempt._make, rows)))


async def counted_attempts(
    work: Work,
    *,
    students: Collection[UUID] | None = None,
    course: UUID | None = None,
    exam: UUID | None = None,
    item: UUID | None = None,
    only_released: bool = False,
) -> list[ScoredAttempt]:
    """Whatever a student can read must use `only_released`, which leaves out held results."""
    where = WhereClause()
    where.among("whose.target", students)
    where.add("what.target = ANY(ARRAY(SELECT id FROM items WHERE course = ?))", course)
    where.add("exam = ?", exam)
    where.add("what.target = ?", item)
    condition = f"{where} AND NOT held" if only_released else str(where)
    return await attempts_where(work, condition, *where.values)


async def released_attempts(work: Work, students: Collection[UUID]) -> list[ScoredAttempt]:
    return await counted_attempts(work, students=students, only_released=True)

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple, cast
from uuid import UUID

from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.attempts.store import attempts_where
from journey_mastery.deps import Deps
from journey_mastery.estimates.estimate import MasteryEstimate
from journey_mastery.estimates.schemas import CohortStudent, PracticeOffer
from journey_mastery.job_queue_store import ProjectLearners, settling_time
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column

_COLUMNS = ", ".join(MasteryEstimate._fields)
# New attempts wait for the lock while these are replayed or projected.
_REPLAYED_AT_ONCE = 8
_STUDENTS_PROJECTED_AT_ONCE = 40
_CONCEPTS_PROJECTED_AT_ONCE = 300

# By student, and then by concept.
Estimates = defaultdict[UUID, dict[UUID, MasteryEstimate]]


class LearnerState(NamedTuple):
    """A student's state after their last attempt, and what the graph lacks of it."""

    student: UUID
    general: Sequence[float]
    last_at: datetime | None
    last_id: str | None
    """The sender's id for that attempt."""
    urgency: int = 0
    """Above 0 while they wait for a replay."""
    unprojected: Collection[UUID] = ()
    graph_from: date | None = None


_LEARNER_COLUMNS = ", ".join(LearnerState._fields)


def _grouped(rows: Iterable[Any]) -> Estimates:
    estimates: Estimates = defaultdict(dict)
    for estimate in map(MasteryEstimate._make, rows):
        estimates[estimate.student][estimate.concept] = estimate
    return estimates


async def estimates_of_all(work: Work, students: Collection[UUID]) -> Estimates:
    query = f"SELECT {_COLUMNS} FROM estimates WHERE student = ANY($1)"
    return _grouped(await work.db.fetch(query, students))


async def estimates_of(work: Work, student: UUID) -> dict[UUID, MasteryEstimate]:
    return (await estimates_of_all(work, [student]))[student]


async def estimates_at(work: Work, pairs: Collection[tuple[UUID, UUID]]) -> Estimates:
    # OFFSET keeps it to one look-up each, however small the planner takes a growing table for.
    query = f"""
        SELECT found.* FROM unnest($1::uuid[], $2::uuid[]) AS wanted (student, concept), LATERAL (
            SELECT {_COLUMNS} FROM estimates
            WHERE student = wanted.student AND concept = wanted.concept OFFSET 0) AS found
    """
    students = [student for student, _ in pairs]
    return _grouped(await work.db.fetch(query, students, [concept for _, concept in pairs]))


async def weakest_first(
    work: Work, student: UUID, concept: UUID | None, courses: Sequence[UUID] | None, window: Window
) -> list[tuple[MasteryEstimate, str]]:
    """Each with its concept's name."""
    where = WhereClause(student)
    where.add("concept = ?", concept)
    where.add("courses && ?", courses)
    cursor = "SELECT probability, concept FROM estimates WHERE student = $1 AND concept = ?"
    where.add(f"(probability, concept) > ({cursor})", window.after)
    query = f"""
        SELECT name, {_COLUMNS} FROM estimates, LATERAL (
            SELECT min(name) AS name FROM targets WHERE concept = estimates.concept) AS named
        WHERE student = $1 AND {where} AND name IS NOT NULL
        ORDER BY probability, concept LIMIT {window.limit:d}
    """
    rows = await work.db.fetch(query, *where.values)
    return [(MasteryEstimate(*columns), name) for name, *columns in rows]


async def cohort_students(work: Work, course: UUID, advisor: UUID | None) -> list[CohortStudent]:
    query = """
        SELECT student, avg(probability) AS probability, sum(evidence) AS evidence FROM estimates
        WHERE $1 = ANY(courses) AND student = ANY(ARRAY(
            SELECT id FROM students
            WHERE $1 = ANY(courses) AND ($2::uuid IS NULL OR $2 = ANY(advisors))))
        GROUP BY student ORDER BY 2, 1
    """
    return await fetch_all(work.db, CohortStudent, query, course, advisor)


async def mean_mastery(
    work: Work, course: UUID, students: Sequence[UUID], groups: Mapping[UUID, tuple[str, ...]]
) -> dict[str, dict[UUID, float]]:
    """By group and student. `groups` are each concept's, and it sums like concepts in one pass."""
    mixes = list(set(groups.values()))
    mix_of = {str(concept): mixes.index(mix) for concept, mix in groups.items()}
    # A look-up, as a join's cached plan would try every student with every concept.
    query = """
        SELECT ($1::jsonb -> concept::text)::integer, student, sum(probability), count(*)
        FROM estimates WHERE student = ANY($2) AND $3 = ANY(courses) GROUP BY 1, 2
    """
    sums = defaultdict[str, Counter[UUID]](Counter)
    counts = defaultdict[str, Counter[UUID]](Counter)
    for mix, student, total, count in await work.db.fetch(query, mix_of, students, course):
        for group in () if mix is None else mixes[mix]:
            sums[group][student] += total
            counts[group][student] += count
    return {
        group: {student: total / counts[group][student] for student, total in totals.items()}
        for group, totals in sums.items()
    }


async def practice_offers(
    work: Work, concepts: Sequence[UUID], courses: Sequence[UUID]
) -> defaultdict[UUID, list[PracticeOffer]]:
    query = """
        SELECT concept, items.course, count(*) FROM targets JOIN items ON id = item
        WHERE concept = ANY($1) AND items.course = ANY($2) AND is_practice
          AND concept = ANY(concepts)
        GROUP BY 1, 2 ORDER BY 3 DESC
    """
    offers = defaultdict(list)
    for concept, course, count in await work.db.fetch(query, concepts, courses):
        offers[concept].append(PracticeOffer(course=course, items=count))
    return offers


async def learners(work: Work, students: Collection[UUID]) -> dict[UUID, LearnerState]:
    """Without what the graph lacks, which grows long during a backlog."""
    query = """
        SELECT student, general, last_at, last_id, urgency FROM learners WHERE student = ANY($1)
    """
    return {row["student"]: LearnerState(*row) for row in await work.db.fetch(query, students)}


async def all_learners(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT student FROM learners")


async def save_learners(
    work: Work[Deps],
    states: Sequence[LearnerState],
    estimates: Iterable[MasteryEstimate],
    *,
    is_backlog: bool = False,
) -> None:
    """Each batch of a backlog puts the graph off again, so that it is sent the end result only."""
    query = f"""
        INSERT INTO estimates ({_COLUMNS})
        SELECT {_COLUMNS} FROM jsonb_populate_recordset(NULL::estimates, $1)
        ON CONFLICT (student, concept, institution) DO UPDATE
        SET state = excluded.state, probability = excluded.probability, low = excluded.low,
            high = excluded.high, evidence = excluded.evidence, earlier = excluded.earlier,
            last_at = excluded.last_at, courses = excluded.courses
    """
    await work.db.execute(query, [estimate._asdict() for estimate in estimates])
    query = f"""
        INSERT INTO learners AS old ({_LEARNER_COLUMNS}, graph_due)
        SELECT {_LEARNER_COLUMNS}, clock_timestamp() + $2
        FROM jsonb_populate_recordset(NULL::learners, $1)
        ON CONFLICT (institution, student) DO UPDATE
        SET general = excluded.general, last_at = excluded.last_at, last_id = excluded.last_id,
            urgency = 0, graph_from = least(old.graph_from, excluded.graph_from),
            unprojected = CASE WHEN old.unprojected @> excluded.unprojected THEN old.unprojected
                ELSE ARRAY(SELECT DISTINCT unnest(old.unprojected || excluded.unprojected)) END,
            graph_due = CASE WHEN $3 THEN excluded.graph_due
                ELSE least(old.graph_due, excluded.graph_due) END
    """
    delay = settling_time(work)
    rows = [state._asdict() for state in states]
    await work.db.execute(query, rows, delay * (4 if is_backlog else 1), is_backlog)
    await work.queue_unless_waiting(ProjectLearners(), delay=delay)


async def delete_estimates(work: Work, student: UUID, concepts: Sequence[UUID]) -> None:
    query = "DELETE FROM estimates WHERE student = $1 AND concept = ANY($2)"
    await work.db.execute(query, student, concepts)


async def due_for_replay(work: Work) -> list[UUID]:
    query = f"""
        SELECT student FROM learners WHERE urgency > 0 AND replay_due <= clock_timestamp()
        ORDER BY urgency DESC, graph_due NULLS FIRST LIMIT {_REPLAYED_AT_ONCE}
    """
    return await fetch_column(work.db, query)


async def time_to_next_replay(work: Work) -> timedelta | None:
    query = "SELECT min(replay_due) - clock_timestamp() FROM learners WHERE urgency > 0"
    return cast(timedelta | None, await work.db.fetchval(query))


async def take_due_for_projection(work: Work) -> list[LearnerState]:
    """As they were. From here on, the graph counts as up to date with them."""
    query = f"""
        WITH due AS (
            SELECT {_LEARNER_COLUMNS} FROM (
                SELECT *, sum(cardinality(unprojected)) OVER (ORDER BY graph_due, student) AS so_far
                FROM learners WHERE graph_due <= clock_timestamp() AND urgency = 0
                ORDER BY graph_due, student LIMIT {_STUDENTS_PROJECTED_AT_ONCE}
            ) AS oldest WHERE so_far - cardinality(unprojected) < {_CONCEPTS_PROJECTED_AT_ONCE}
        ), cleared AS (
            UPDATE learners SET unprojected = '{{}}', graph_from = NULL, graph_due = NULL
            WHERE student = ANY(ARRAY(SELECT student FROM due)))
        SELECT * FROM due
    """
    return [LearnerState(*row) for row in await work.db.fetch(query)]


async def time_to_next_projection(work: Work) -> timedelta | None:
    query = "SELECT min(graph_due) - clock_timestamp() FROM learners WHERE urgency = 0"
    return cast(timedelta | None, await work.db.fetchval(query))


async def concepts_among(work: Work, ids: Collection[UUID]) -> set[UUID]:
    """An estimate may also be under a course's id, or a concept that no item tests any more."""
    query = "SELECT DISTINCT concept FROM targets WHERE concept = ANY($1)"
    return set(await fetch_column(work.db, query, ids))


async def attempts_since(work: Work, since: Mapping[UUID, date]) -> list[ScoredAttempt]:
    condition = """
        NOT held AND attempts.id = ANY(ARRAY(
            SELECT recent.id FROM unnest($1::uuid[], $2::date[]) AS due (student, since), LATERAL (
                SELECT attempts.id FROM aliases JOIN attempts ON student_alias = aliases.id
                WHERE target = student AND at >= since::timestamp AT TIME ZONE 'UTC'
                OFFSET 0) AS recent))
    """
    return await attempts_where(work, condition, list(since), list(since.values()))


async def replace_projected_days(
    work: Work, since: Mapping[UUID, date], counts: Iterable[tuple[UUID, date, int]]
) -> defaultdict[UUID, dict[date, int]]:
    """Returns how many attempts the graph had on each day, from the last day before `since` on."""
    query = """
        SELECT days.* FROM unnest($1::uuid[], $2::date[]) AS due (student, since), LATERAL (
            SELECT student, day, attempts FROM graph_days
            WHERE student = due.student AND day >= coalesce(
                (SELECT max(day) FROM graph_days WHERE student = due.student AND day < since),
                since)
            OFFSET 0) AS days
    """
    before = defaultdict[UUID, dict[date, int]](dict)
    for student, day, count in await work.db.fetch(query, list(since), list(since.values())):
        before[student][day] = count
    query = "DELETE FROM graph_days WHERE student = $1 AND day >= $2"
    await work.db.executemany(query, since.items())
    query = "INSERT INTO graph_days (student, day, attempts) VALUES ($1, $2, $3)"
    await work.db.executemany(query, counts)
    return before

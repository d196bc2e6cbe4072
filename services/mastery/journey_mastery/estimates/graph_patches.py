"""Mastery and the chain of attempts, in the graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import ScoredAttempt, attempts_where
from journey_mastery.estimates import store
from journey_mastery.estimates.advancing import by_student
from journey_mastery.estimates.estimate import Estimate
from journey_runtime import JobRun, Work

# A day's attempts go in runs of this many, so that one more does not send the whole day again.
_RUN = 10
_MOST_STUDENTS, _MOST_CONCEPTS = 40, 300
_SHORTEST_WAIT = timedelta(seconds=0.2)
_DUE = f"""
    SELECT student, unprojected, graph_from FROM (
        SELECT *, sum(cardinality(unprojected)) OVER (ORDER BY graph_due, student) AS so_far
        FROM learners WHERE graph_due <= clock_timestamp() AND urgency = 0
        ORDER BY graph_due, student LIMIT {_MOST_STUDENTS}
    ) AS due WHERE so_far - cardinality(unprojected) < {_MOST_CONCEPTS}
"""
_DAYS = """
    SELECT held.* FROM unnest($1::uuid[], $2::date[]) AS due (student, since), LATERAL (
        SELECT student, day, attempts FROM graph_days
        WHERE student = due.student AND day >= coalesce(
            (SELECT max(day) FROM graph_days WHERE student = due.student AND day < since), since)
        OFFSET 0) AS held
"""
_SINCE = """
    NOT held AND attempts.id = ANY(ARRAY(
        SELECT recent.id FROM unnest($1::uuid[], $2::date[]) AS due (student, since), LATERAL (
            SELECT attempts.id FROM aliases JOIN attempts ON student_alias = aliases.id
            WHERE target = student AND at >= since::timestamp AT TIME ZONE 'UTC'
            OFFSET 0) AS recent))
"""


async def project_learners(job: follow_up_store.ProjectLearners, run: JobRun) -> None:
    async with run.finish() as work:
        await follow_up_store.lock_attempts(work)
        if due := await work.db.fetch(_DUE):
            since = {row["student"]: row["graph_from"] for row in due if row["graph_from"]}
            patches = [*await _of_concepts(work, due), *await _of_attempts(work, since)]
            await work.project_changed(patches, bulk=True)
            await work.db.execute(
                """
                UPDATE learners SET unprojected = '{}', graph_from = NULL, graph_due = NULL
                WHERE student = ANY($1)
                """,
                [row["student"] for row in due],
            )
        query = "SELECT min(graph_due) - clock_timestamp() FROM learners WHERE urgency = 0"
        if (left := await work.db.fetchval(query)) is not None:
            is_behind = left < -_SHORTEST_WAIT
            wait = (
                timedelta() if is_behind else min(max(left, _SHORTEST_WAIT), follow_up_store.settling(work))
            )
            await work.queue_unless_waiting(job, delay=wait)


async def _of_concepts(work: Work, due: Sequence[Any]) -> list[Patch]:
    pairs = [(row["student"], concept) for row in due for concept in row["unprojected"]]
    estimates = await store.estimates_at(work, pairs)
    query = "SELECT DISTINCT concept AS id FROM targets WHERE concept = ANY($1)"
    concepts = {row["id"] for row in await work.db.fetch(query, list({it for _, it in pairs}))}
    students = (str(row["student"]) for row in due)
    return [
        *(
            Patch(aggregate=f"student/{it}", nodes=(Node(ref=Ref("Student", it)),))
            for it in students
        ),
        *(
            _mastery_patch(student, it, estimates[student].get(it) if it in concepts else None)
            for student, it in pairs
        ),
    ]


def _mastery_patch(student: UUID, concept: UUID, estimate: Estimate | None) -> Patch:
    aggregate, ref = f"mastery/{student}/{concept}", Ref("ConceptMastery", f"{student}/{concept}")
    if estimate is None:
        return Patch(aggregate=aggregate)
    # Rounded, so that most of what a new fit moves is not sent again.
    properties: dict[str, Property] = {
        "probability": round(estimate.probability, 2),
        "low": round(estimate.low, 2),
        "high": round(estimate.high, 2),
        "evidence": estimate.evidence,
    }
    edges = (
        Edge(start=Ref("Student", str(student)), type="HAS_MASTERY", end=ref),
        Edge(start=ref, type="FOR_CONCEPT", end=Ref("SubConcept", str(concept))),
    )
    return Patch(aggregate=aggregate, nodes=(Node(ref=ref, properties=properties),), edges=edges)


async def _of_attempts(work: Work, since: Mapping[UUID, date]) -> list[Patch]:
    asked = list(since), list(since.values())
    histories = by_student(await attempts_where(work, _SINCE, *asked))
    held: defaultdict[UUID, dict[date, int]] = defaultdict(dict)
    for student, day, count in await work.db.fetch(_DAYS, *asked):
        held[student][day] = count
    patches, counts = [], list[tuple[UUID, date, int]]()
    for student, first_day in since.items():
        days = defaultdict(list)
        for attempt in histories[student]:
            days[attempt.at.date()].append(attempt)
        previous = None
        for day, count in held[student].items():
            if day < first_day:
                previous = _record(student, day, count - 1)
            else:
                patches += [Patch(aggregate=_run(student, day, at)) for at in range(0, count, _RUN)]
        patches += _chain(student, days, previous)
        counts += [(student, day, len(attempts)) for day, attempts in days.items()]
    query = "DELETE FROM graph_days WHERE student = $1 AND day >= $2"
    await work.db.executemany(query, since.items())
    query = "INSERT INTO graph_days (student, day, attempts) VALUES ($1, $2, $3)"
    await work.db.executemany(query, counts)
    return patches


def _run(student: UUID, day: date, place: int) -> str:
    return f"attempts/{student}/{day}/{place // _RUN}"


def _record(student: UUID, day: date, place: int) -> Ref:
    """Named by its place, so that a late attempt moves no node to another aggregate."""
    return Ref("AttemptRecord", f"{student}/{day}/{place}")


def _chain(
    student: UUID, days: Mapping[date, list[ScoredAttempt]], previous: Ref | None
) -> Iterator[Patch]:
    who = Ref("Student", str(student))
    for day, attempts in days.items():
        for start in range(0, len(attempts), _RUN):
            nodes, edges = [], []
            for place, each in enumerate(attempts[start : start + _RUN], start):
                ref = _record(student, day, place)
                facts: dict[str, Property] = {"at": each.at.isoformat(), "score": each.score}
                item = Ref("AssessmentItem", f"{each.item}/{each.edition.version}")
                nodes.append(Node(ref=ref, properties=facts))
                edges.append(Edge(start=who, type="ATTEMPTED", end=ref))
                edges.append(Edge(start=ref, type="ON_ITEM", end=item))
                if previous:
                    edges.append(Edge(start=previous, type="NEXT", end=ref))
                previous = ref
            yield Patch(aggregate=_run(student, day, start), nodes=tuple(nodes), edges=tuple(edges))

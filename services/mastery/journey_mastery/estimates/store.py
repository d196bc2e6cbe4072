from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.estimates.estimate import Estimate
from journey_mastery.knowledge_tracing.models import TRACERS
from journey_mastery.knowledge_tracing.tracer import ModelName
from journey_mastery.knowledge_tracing.tracer import Tracer
from journey_runtime import Work

COLUMNS = ", ".join(Estimate._fields)


class Moved(NamedTuple):
    """A student's state after some attempts, and what the graph now lacks."""

    student: UUID
    general: Sequence[float]
    last_at: datetime | None
    last_id: str | None
    unprojected: Collection[UUID]
    graph_from: date | None


async def tracer_for(work: Work, attempts: Iterable[ScoredAttempt]) -> Tracer:
    """The school's model, with the parameters that these attempts need."""
    fit = await work.db.fetchrow("SELECT model, settings FROM fits")
    if fit is None:
        return TRACERS[ModelName.FILTER]((), {})
    keys = {key for each in attempts for key in (each.item, *each.facts.traced)}
    rows = await work.db.fetch("SELECT id, numbers FROM parameters WHERE id = ANY($1)", list(keys))
    return TRACERS[fit["model"]](fit["settings"], {row["id"]: row["numbers"] for row in rows})


async def estimates_where(
    work: Work, condition: str, *arguments: object
) -> defaultdict[UUID, dict[UUID, Estimate]]:
    return await _by_student(work, f"SELECT {COLUMNS} FROM estimates {condition}", *arguments)


async def _by_student(
    work: Work, query: str, *arguments: object
) -> defaultdict[UUID, dict[UUID, Estimate]]:
    """And then by concept."""
    estimates: defaultdict[UUID, dict[UUID, Estimate]] = defaultdict(dict)
    for row in await work.db.fetch(query, *arguments):
        estimates[row[0]][row[1]] = Estimate(*row)
    return estimates


async def estimates_of(work: Work, student: UUID) -> dict[UUID, Estimate]:
    return (await estimates_where(work, "WHERE student = $1", student))[student]


async def estimates_at(
    work: Work, pairs: Collection[tuple[UUID, UUID]]
) -> defaultdict[UUID, dict[UUID, Estimate]]:
    # OFFSET keeps it to one look-up each, however small the planner takes a growing table for.
    query = f"""
        SELECT found.* FROM unnest($1::uuid[], $2::uuid[]) AS wanted (student, concept), LATERAL (
            SELECT {COLUMNS} FROM estimates
            WHERE student = wanted.student AND concept = wanted.concept OFFSET 0) AS found
    """
    return await _by_student(work, query, [it[0] for it in pairs], [it[1] for it in pairs])


async def save(
    work: Work, moved: Sequence[Moved], estimates: Iterable[Estimate], *, is_backlog: bool = False
) -> None:
    """Each batch of a backlog puts the graph off again, so that it is sent the end result only."""
    await work.db.execute(
        f"""
        INSERT INTO estimates ({COLUMNS})
        SELECT {COLUMNS} FROM jsonb_populate_recordset(NULL::estimates, $1)
        ON CONFLICT (student, concept, institution) DO UPDATE
        SET state = excluded.state, probability = excluded.probability, low = excluded.low,
            high = excluded.high, evidence = excluded.evidence, earlier = excluded.earlier,
            last_at = excluded.last_at, courses = excluded.courses
        """,
        [each._asdict() for each in estimates],
    )
    delay: timedelta = follow_up_store.settling(work)
    await work.db.execute(
        """
        INSERT INTO learners AS kept
            (student, general, last_at, last_id, unprojected, graph_from, graph_due)
        SELECT student, general, last_at, last_id, unprojected, graph_from, clock_timestamp() + $2
        FROM jsonb_populate_recordset(NULL::learners, $1)
        ON CONFLICT (institution, student) DO UPDATE
        SET general = excluded.general, last_at = excluded.last_at, last_id = excluded.last_id,
            urgency = 0, graph_from = least(kept.graph_from, excluded.graph_from),
            unprojected = CASE WHEN kept.unprojected @> excluded.unprojected THEN kept.unprojected
                ELSE ARRAY(SELECT DISTINCT unnest(kept.unprojected || excluded.unprojected)) END,
            graph_due = CASE WHEN $3 THEN excluded.graph_due
                ELSE least(kept.graph_due, excluded.graph_due) END
        """,
        *([each._asdict() for each in moved], delay * (4 if is_backlog else 1), is_backlog),
    )
    await work.queue_unless_waiting(follow_up_store.ProjectLearners(), delay=delay)


async def last_attempt_of(work: Work, student: UUID) -> str | None:
    """The sender's id for the one that their state ends with. None while they wait for a replay."""
    query = "SELECT last_id FROM learners WHERE student = $1 AND urgency = 0"
    last: str | None = await work.db.fetchval(query, student)
    return last


async def concept_names(work: Work, item: UUID, concepts: Sequence[UUID]) -> dict[UUID, str]:
    query = "SELECT concept, name FROM targets WHERE item = $1 AND concept = ANY($2) ORDER BY name"
    return {row["concept"]: row["name"] for row in await work.db.fetch(query, item, concepts)}

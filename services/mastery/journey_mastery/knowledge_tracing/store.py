from collections.abc import Iterable
from typing import Any
from uuid import UUID

from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.knowledge_tracing.models import TRACERS
from journey_mastery.knowledge_tracing.tracer import KnowledgeTracer, ModelName
from journey_runtime import Work
from journey_runtime.postgres import fetch_column, fetch_mapping


async def tracer_for(work: Work, attempts: Iterable[ScoredAttempt]) -> KnowledgeTracer:
    """The school's model, with the parameters that these attempts need."""
    fit = await work.db.fetchrow("SELECT model, settings FROM fits")
    if fit is None:
        return TRACERS[ModelName.FILTER]((), {})
    keys = {key for attempt in attempts for key in (attempt.item, *attempt.facts.traced_concepts)}
    query = "SELECT id, numbers FROM parameters WHERE id = ANY($1)"
    return TRACERS[fit["model"]](fit["settings"], await fetch_mapping(work.db, query, keys))


async def last_fit(work: Work) -> tuple[ModelName, str | None]:
    """The model in use, and the digest of what it was fitted on."""
    fit = await work.db.fetchrow("SELECT model, digest FROM fits")
    return (ModelName(fit["model"]), fit["digest"]) if fit else (ModelName.FILTER, None)


async def fit_summary(work: Work) -> dict[str, Any]:
    fit = await work.db.fetchrow("SELECT model, attempts, fitted_at FROM fits")
    waiting = await work.db.fetchval("SELECT count(*) FROM learners WHERE urgency > 0")
    return dict(fit or {}, replays_waiting=waiting)


async def all_students(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT id FROM students ORDER BY id")


async def save_fit(
    work: Work, model: ModelName, tracer: KnowledgeTracer, attempts: int, digest: str
) -> None:
    await work.db.execute("DELETE FROM fits; DELETE FROM parameters")
    query = "INSERT INTO fits (model, settings, attempts, digest) VALUES ($1, $2, $3, $4)"
    await work.db.execute(query, model, tracer.settings, attempts, digest)
    query = "INSERT INTO parameters (id, numbers) VALUES ($1, $2)"
    await work.db.executemany(query, tracer.parameters.items())

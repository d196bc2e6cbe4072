"""Mastery of something wider than a concept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import Objective
from journey_contracts.frameworks import shipped
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.estimates.estimate import TREND_OVER, Estimate
from journey_mastery.knowledge_tracing.tracer import Learner
from journey_mastery.knowledge_tracing.tracer import Tracer
from journey_mastery.knowledge_tracing.tracer import wilson

_BLOOM = shipped("bloom").labelled("BloomLevel")
_RECENT = 50


class Mastery(Model):
    probability: float | None = None
    """Null where nothing has been attempted."""
    low: float | None = None
    high: float | None = None
    """With `low`, a 90% interval."""
    trend: float | None = None
    """The change over the last five attempts on a concept."""
    evidence: int = 0
    """How many attempts it rests on."""


class Rollup(Mastery):
    key: str
    name: str
    concepts: int | None = None
    attempted: int | None = None
    """How many of its concepts the figures cover."""


def mean_rollup(
    key: object, name: str, concepts: Collection[UUID], estimates: Mapping[UUID, Estimate]
) -> Rollup:
    """The mean over the concepts. They share the general ability, so the interval stays as wide."""
    known = [estimates[each] for each in concepts if each in estimates]
    rollup = Rollup(key=str(key), name=name, concepts=len(concepts), attempted=len(known))
    if not known:
        return rollup
    trends = [each.trend for each in known if each.trend is not None]
    figures = {
        it: fmean(getattr(each, it) for each in known) for it in ("probability", "low", "high")
    }
    evidence = sum(each.evidence for each in known)
    return rollup.model_copy(
        update=figures | {"trend": fmean(trends) if trends else None, "evidence": evidence}
    )


def objective_rollups(
    objectives: Iterable[Objective], attempts: Sequence[ScoredAttempt], tracer: Tracer
) -> list[Rollup]:
    """From the questions that assess each. Sharing a concept with a question is no evidence."""
    assessing = defaultdict(list)
    for attempt in attempts:
        for key in attempt.facts.objectives:
            assessing[key].append(attempt)
    return [_traced(objective, assessing[objective.id], tracer) for objective in objectives]


def _traced(objective: Objective, attempts: Sequence[ScoredAttempt], tracer: Tracer) -> Rollup:
    """The model follows the objective as it does a concept."""
    asked_about = {concept for attempt in attempts for concept in attempt.facts.concepts}
    rollup = Rollup(
        key=str(objective.id),
        name=objective.text,
        evidence=len(attempts),
        concepts=len(objective.concepts),
        attempted=len(asked_about.intersection(objective.concepts)),
    )
    learner = Learner()
    beliefs = []
    for evidence, attempt in enumerate(attempts, 1):
        tracer.observe(learner, attempt.answer._replace(concepts=(objective.id,)))
        beliefs.append(tracer.belief(learner, objective.id, evidence))
    if not beliefs:
        return rollup
    *earlier, latest = beliefs[-TREND_OVER - 1 :]
    trend = latest.probability - earlier[0].probability if earlier else None
    return rollup.model_copy(update=latest._asdict() | {"trend": trend})


def bloom_rollups(attempts: Iterable[ScoredAttempt]) -> list[Rollup]:
    """A level belongs to items, not concepts, so this is the share of recent right answers."""
    scores = defaultdict(list)
    for each in attempts:
        if each.facts.bloom:
            scores[each.facts.bloom].append(each.score)
    recent = {level: scores[level][-_RECENT:] for level in sorted(scores)}
    return [
        Rollup(
            key=str(level),
            name=_BLOOM[str(level)].title,
            evidence=len(own),
            **wilson(fmean(own), len(own))._asdict(),
        )
        for level, own in recent.items()
    ]

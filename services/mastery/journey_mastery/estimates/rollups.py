"""Rolls mastery up to a course, a USMLE system, an objective or a Bloom level."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from statistics import fmean
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.courses import Objective
from journey_contracts.frameworks import shipped
from journey_contracts.usmle import OUTLINE, Axis
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.estimates.estimate import TREND_OVER, MasteryEstimate
from journey_mastery.estimates.schemas import Rollup
from journey_mastery.knowledge_tracing.tracer import KnowledgeTracer, Learner, wilson

_BLOOM = shipped("bloom").labelled("BloomLevel")
_RECENT = 50


def mean_rollup(
    key: object, name: str, concepts: Collection[UUID], estimates: Mapping[UUID, MasteryEstimate]
) -> Rollup:
    """The mean over the concepts. They share the general ability, so the interval stays as wide."""
    known = [estimates[concept] for concept in concepts if concept in estimates]
    rollup = partial(Rollup, key=str(key), name=name, concepts=len(concepts), attempted=len(known))
    if not known:
        return rollup()
    trends = [estimate.trend for estimate in known if estimate.trend is not None]
    return rollup(
        probability=fmean(estimate.probability for estimate in known),
        low=fmean(estimate.low for estimate in known),
        high=fmean(estimate.high for estimate in known),
        trend=fmean(trends) if trends else None,
        evidence=sum(estimate.evidence for estimate in known),
    )


def system_rollups(
    systems: Mapping[UUID, Sequence[str]], estimates: Mapping[UUID, MasteryEstimate]
) -> list[Rollup]:
    """`systems` gives each concept's codes."""
    return [
        mean_rollup(code, title, concepts, estimates)
        for code, title in OUTLINE[Axis.SYSTEM].items()
        if (concepts := [concept for concept, codes in systems.items() if code in codes])
    ]


def objective_rollups(
    objectives: Iterable[Objective], attempts: Sequence[ScoredAttempt], tracer: KnowledgeTracer
) -> list[Rollup]:
    """From the questions that assess each. Sharing a concept with a question is no evidence."""
    assessing = defaultdict(list)
    for attempt in attempts:
        for key in attempt.facts.objectives:
            assessing[key].append(attempt)
    return [
        _objective_rollup(objective, assessing[objective.id], tracer) for objective in objectives
    ]


def _objective_rollup(
    objective: Objective, attempts: Sequence[ScoredAttempt], tracer: KnowledgeTracer
) -> Rollup:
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
        tracer.observe(learner, attempt.observation._replace(concepts=(objective.id,)))
        beliefs.append(tracer.belief(learner, objective.id, evidence))
    if not beliefs:
        return rollup
    *earlier, latest = beliefs[-TREND_OVER - 1 :]
    trend = latest.probability - earlier[0].probability if earlier else None
    return rollup.model_copy(update=latest._asdict() | {"trend": trend})


def bloom_rollups(attempts: Iterable[ScoredAttempt]) -> list[Rollup]:
    """A level belongs to items, not concepts, so this is the share of recent right answers."""
    levelled = (attempt for attempt in attempts if attempt.facts.bloom)
    scores = map_reduce(levelled, attrgetter("facts.bloom"), attrgetter("score"))
    recent = {level: scores[level][-_RECENT:] for level in sorted(scores)}
    return [
        Rollup(
            key=str(level),
            name=_BLOOM[str(level)].title,
            evidence=len(of_level),
            **wilson(fmean(of_level), len(of_level))._asdict(),
        )
        for level, of_level in recent.items()
    ]

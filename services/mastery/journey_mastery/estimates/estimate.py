"""One student's mastery of one concept, and how attempts move it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.knowledge_tracing.tracer import KnowledgeTracer, Learner

WEAK = 0.5
MASTERED = 0.85
FEWEST_TO_JUDGE = 3
TREND_OVER = 5


class MasteryEstimate(NamedTuple):
    """As of the last attempt on the concept, so that only its own answers move it."""

    student: UUID
    concept: UUID
    state: Sequence[float]
    probability: float
    low: float
    high: float
    evidence: int
    earlier: Sequence[float]
    """The probability before each of the last five attempts, apart from the very first."""
    last_at: datetime
    courses: Sequence[UUID]
    """Those whose questions it rests on."""

    @property
    def trend(self) -> float | None:
        return self.probability - self.earlier[0] if self.earlier else None

    @property
    def is_weak(self) -> bool:
        return self.probability < WEAK and self.evidence >= FEWEST_TO_JUDGE

    @property
    def is_known(self) -> bool:
        return self.probability >= WEAK and self.evidence >= FEWEST_TO_JUDGE

    @property
    def is_mastered(self) -> bool:
        return self.probability >= MASTERED and self.evidence >= FEWEST_TO_JUDGE


def estimates_after(
    tracer: KnowledgeTracer,
    general: Sequence[float],
    before: Mapping[UUID, MasteryEstimate],
    attempts: Iterable[ScoredAttempt],
) -> tuple[Sequence[float], dict[UUID, MasteryEstimate]]:
    """Takes one student's attempts in order. `before` has all that is known of their concepts."""
    estimates = dict(before)
    learner = Learner(general, {concept: last.state for concept, last in before.items()})
    for attempt in attempts:
        tracer.observe(learner, attempt.observation)
        for concept in attempt.facts.traced_concepts:
            last = estimates.get(concept)
            evidence = last.evidence + 1 if last else 1
            estimates[concept] = MasteryEstimate(
                attempt.student,
                concept,
                list(learner.concepts[concept]),
                *tracer.belief(learner, concept, evidence),
                evidence,
                [*last.earlier, last.probability][-TREND_OVER:] if last else [],
                attempt.at,
                sorted({attempt.facts.course, *(last.courses if last else ())}),
            )
    return learner.general, estimates


def assessed_in(
    courses: Collection[UUID] | None, estimates: Mapping[UUID, MasteryEstimate]
) -> dict[UUID, MasteryEstimate]:
    """A concept that two courses share says nothing of the one that never asked about it."""
    return {
        concept: estimate
        for concept, estimate in estimates.items()
        if courses is None or not set(courses).isdisjoint(estimate.courses)
    }

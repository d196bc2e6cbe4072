"""What every model takes and gives."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

# Every interval holds 90%.
Z = 1.645

Parameters = Mapping[Hashable, Sequence[float]]


class ModelName(StrEnum):
    FILTER = "filter"
    BKT = "bkt"


class Observation(NamedTuple):
    student: Hashable
    item: Hashable
    concepts: tuple[Hashable, ...]
    """At least one. No concept has the key of an item."""
    correct: float
    """From 0 to 1."""


class MasteryInterval(NamedTuple):
    probability: float
    low: float
    high: float


@dataclass(slots=True)
class Learner:
    """The numbers that a model keeps of one student. Only that model knows what they mean."""

    general: Sequence[float] = ()
    concepts: dict[Hashable, Sequence[float]] = field(default_factory=dict)


class KnowledgeTracer(Protocol):
    @property
    def settings(self) -> Sequence[float]: ...

    @property
    def parameters(self) -> Parameters:
        """Of items and concepts. It copes with any that are missing."""

    def observe(self, learner: Learner, answer: Observation) -> float:
        """Takes the answer in, and returns the chance of a right one as it stood before."""

    def predict(self, learner: Learner, answer: Observation) -> float:
        """Like `observe` but quicker, for a learner whose `belief` will never be read."""

    def belief(self, learner: Learner, concept: Hashable, evidence: int) -> MasteryInterval:
        """Of a concept that has been observed `evidence` times.

        Only answers on the concept move it: a right one never down, and a wrong one never up.
        """


def predictions(tracer: KnowledgeTracer, answers: Iterable[Observation]) -> Iterator[float]:
    learners: dict[Hashable, Learner] = {}
    for answer in answers:
        learner = learners.get(answer.student) or learners.setdefault(answer.student, Learner())
        yield tracer.predict(learner, answer)


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(min(-logit, 30)))


def wilson(share: float, count: int) -> MasteryInterval:
    """The interval of a share that was seen in so many trials."""
    pull = Z * Z / count
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    return MasteryInterval(
        share, max(0, min(share, middle - half)), min(1, max(share, middle + half))
    )

"""Which key an attempt is marked with, and the score that it gets."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from more_itertools import map_reduce

from journey_mastery.knowledge_tracing.tracer import Observation
from journey_mastery.read_models.items import ItemFacts, VersionFacts

# What each version of an item tests. A million observations, each with ids of its own, would take
# hundreds of megabytes.
Interned = dict[tuple[UUID, int], tuple[UUID, tuple[UUID, ...]]]


class ExamKeys(NamedTuple):
    keyed_at: float
    """The bank's corrections count up to this time. One of our own exams takes none."""
    rescored: dict[tuple[UUID, int], str]
    """A teacher's key, by item and version."""


# Practice gives no grade, so it follows every correction of a key.
_PRACTICE_KEYS = ExamKeys(math.inf, {})


class UnscoredAttempt(NamedTuple):
    id: UUID
    outside_id: str
    student: UUID
    item: UUID
    exam: UUID | None
    at: datetime
    option: str | None
    item_version: int | None
    score: float | None
    """If its sender gave one."""


class ScoredAttempt(NamedTuple):
    id: UUID
    outside_id: str
    student: UUID
    item: UUID
    exam: UUID | None
    at: datetime
    option: str | None
    version: VersionFacts
    key: str
    """It may not be what gave the score, if that came with the attempt."""
    score: float
    facts: ItemFacts

    @property
    def observation(self) -> Observation:
        return Observation(self.student, self.item, self.facts.traced_concepts, self.score)


def score_attempts(
    attempts: Iterable[UnscoredAttempt],
    items: Mapping[UUID, ItemFacts],
    exams: Mapping[UUID, ExamKeys],
) -> list[ScoredAttempt]:
    """Oldest first, in the one order that does not depend on when they arrived."""
    scored = []
    for attempt_id, outside_id, student, item, exam, at, option, item_version, score in attempts:
        keys = exams.get(exam, _PRACTICE_KEYS) if exam else _PRACTICE_KEYS
        facts = items[item]
        version = facts.version_answered(item_version, at, keys.keyed_at)
        rescored = keys.rescored.get((item, version.number)) if keys.rescored else None
        key = rescored or version.key_at(keys.keyed_at)
        if score is None or (rescored and option):
            score = float(option == key)
        facts = facts.as_answered(version)
        scored.append(
            ScoredAttempt(
                attempt_id, outside_id, student, item, exam, at, option, version, key, score, facts
            )
        )
    return sorted(scored, key=attrgetter("at", "outside_id", "id"))


def by_student(attempts: Iterable[ScoredAttempt]) -> defaultdict[UUID, list[ScoredAttempt]]:
    return defaultdict(list, map_reduce(attempts, attrgetter("student")))


def observations_of(attempts: Iterable[ScoredAttempt], interned: Interned) -> Iterator[Observation]:
    """Student by student, so that batches don't affect their order."""
    for student, history in sorted(by_student(attempts).items()):
        for attempt in history:
            tested = attempt.item, attempt.facts.traced_concepts
            item, concepts = interned.setdefault((attempt.item, attempt.version.number), tested)
            yield Observation(student, item, concepts, attempt.score)


def in_courses(
    attempts: Iterable[ScoredAttempt], courses: Collection[UUID] | None
) -> list[ScoredAttempt]:
    """None stands for every course."""
    return [attempt for attempt in attempts if courses is None or attempt.facts.course in courses]

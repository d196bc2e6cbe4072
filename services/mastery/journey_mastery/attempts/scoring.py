"""The attempts that count, each with its score."""

import math
from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from journey_mastery.read_models.items import VersionFacts
from journey_mastery.read_models.items import ItemFacts
from journey_mastery.read_models.items import items_by_id
from journey_mastery.rescoring.store import ExamKeys
from journey_mastery.rescoring.store import keys_of_exams
from journey_mastery.knowledge_tracing.tracer import Observation
from journey_runtime import Work

COUNTED = """
    attempts JOIN aliases AS whose ON whose.id = student_alias
             JOIN aliases AS what ON what.id = item_alias
    WHERE stands AND NOT withdrawn AND whose.target IS NOT NULL AND what.target IS NOT NULL
"""
_COLUMNS = (
    "attempts.id, outside_id, whose.target, what.target, exam, at, option, item_version, score"
)
OF_COURSE = "what.target = ANY(ARRAY(SELECT id FROM items WHERE course = $1))"
# It gives no grade, so it follows every correction of a key.
_PRACTICE = ExamKeys(math.inf, {})


class ScoredAttempt(NamedTuple):
    id: UUID
    outside_id: str
    student: UUID
    item: UUID
    exam: UUID | None
    at: datetime
    option: str | None
    edition: VersionFacts
    key: str
    """It may not be what gave the score, if that came with the attempt."""
    score: float
    facts: ItemFacts

    @property
    def answer(self) -> Observation:
        return Observation(self.student, self.item, self.facts.traced, self.score)


async def scored(work: Work, rows: Iterable[Any]) -> list[ScoredAttempt]:
    """In the one order that does not depend on when they arrived."""
    rows = list(rows)
    items = await items_by_id(work, {row[3] for row in rows})
    keyings = await keys_of_exams(work, {row[4] for row in rows if row[4]})
    attempts = []
    for key, outside_id, student, item, exam, at, option, version, score in rows:
        facts = items[item]
        keying = keyings.get(exam, _PRACTICE)
        edition = facts.edition(version, at, keying.keyed_at)
        facts = facts.as_answered(edition)
        rescored = keying.rescored.get((item, edition.version)) if keying.rescored else None
        right = rescored or edition.key_at(keying.keyed_at)
        if score is None or (rescored and option):
            score = float(option == right)
        attempts.append(
            ScoredAttempt(key, outside_id, student, item, exam, at, option, edition, right, score, facts)
        )
    return sorted(attempts, key=attrgetter("at", "outside_id", "id"))


async def attempts_where(work: Work, condition: str, *arguments: object) -> list[ScoredAttempt]:
    query = f"SELECT {_COLUMNS} FROM {COUNTED} AND {condition}"
    return await scored(work, await work.db.fetch(query, *arguments))


async def released_attempts(work: Work, students: Iterable[UUID]) -> list[ScoredAttempt]:
    """Without those that are held. Nothing else may reach what a student reads."""
    return await attempts_where(work, "whose.target = ANY($1) AND NOT held", list(students))

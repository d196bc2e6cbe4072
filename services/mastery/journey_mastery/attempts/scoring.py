"""The attempts that count, each with its score."""

import math
from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from journey_mastery.copies.items import Edition, Item, items_by_id
from journey_mastery.keys.store import Keying, keyings_of
from journey_mastery.tracing.tracer import Answer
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
_PRACTICE = Keying(math.inf, {})


class Scored(NamedTuple):
    id: UUID
    outside_id: str
    student: UUID
    item: UUID
    exam: UUID | None
    at: datetime
    option: str | None
    edition: Edition
    key: str
    """It may not be what gave the score, if that came with the attempt."""
    score: float
    facts: Item

    @property
    def answer(self) -> Answer:
        return Answer(self.student, self.item, self.facts.traced, self.score)


async def scored(work: Work, rows: Iterable[Any]) -> list[Scored]:
    """In the one order that does not depend on when they arrived."""
    rows = list(rows)
    items = await items_by_id(work, {row[3] for row in rows})
    keyings = await keyings_of(work, {row[4] for row in rows if row[4]})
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
            Scored(key, outside_id, student, item, exam, at, option, edition, right, score, facts)
        )
    return sorted(attempts, key=attrgetter("at", "outside_id", "id"))


async def attempts_where(work: Work, condition: str, *arguments: object) -> list[Scored]:
    query = f"SELECT {_COLUMNS} FROM {COUNTED} AND {condition}"
    return await scored(work, await work.db.fetch(query, *arguments))


async def known_to(work: Work, students: Iterable[UUID]) -> list[Scored]:
    """Without those that are held. Nothing else may reach what a student reads."""
    return await attempts_where(work, "whose.target = ANY($1) AND NOT held", list(students))

"""The concepts and the objectives that an exam item belongs to."""

import re
from collections.abc import Sequence
from uuid import UUID

import numpy

from journey_contracts.courses import (
    Alignment,
    ItemGist,
    MatchedConcept,
    Objective,
    SuggestedObjective,
)
from journey_contracts.phrasing import shortened
from journey_curriculum.suggesting.concepts import ConceptNames
from journey_curriculum.suggesting.vectors import Embed, Matrix, best, confidence
from journey_curriculum.teaching.copies import KnownConcept
from journey_curriculum.wording import topic_of

_MOST_CONCEPTS, _MOST_OBJECTIVES = 3, 5
_IN_THE_KEY, _IN_THE_LEAD_IN, _IN_THE_CASE = 0.9, 0.7, 0.4
_SHARED_CONCEPT = 0.3
# With a concept in common, this much likeness in meaning is enough.
_RELATED = 0.25


async def align(
    items: Sequence[ItemGist],
    objectives: Sequence[Objective],
    taught: Sequence[KnownConcept],
    embed: Embed,
    least_cosine: float,
) -> list[Alignment]:
    names, titles = ConceptNames(taught), {each.id: each.name for each in taught}
    cosines: Matrix = numpy.zeros((len(items), 0), numpy.float32)
    if objectives:
        topics = await embed([topic_of(each.text) for each in objectives])
        cosines = await embed([f"{each.stem}\n{each.key}" for each in items]) @ topics.T
    alignments = []
    for item, row in zip(items, cosines, strict=True):
        matched = _named(item, names) if item.concepts is None else {}
        sure = {concept for concept, score in matched.items() if score > _IN_THE_CASE}
        alignments.append(
            Alignment(
                concepts=tuple(
                    MatchedConcept(id=key, name=titles[key], confidence=score)
                    for key, score in matched.items()
                ),
                objectives=_ranked(item, {*(item.concepts or sure)}, objectives, row, least_cosine),
            )
        )
    return alignments


def _named(item: ItemGist, names: ConceptNames) -> dict[UUID, float]:
    """A case names much in passing, so it counts only where the question itself names nothing."""
    lead_in = re.split(r"(?<=[.!])\s+|\n", item.stem.rpartition("?")[0] or item.stem)[-1]
    found = dict.fromkeys(names.within(item.key), _IN_THE_KEY)
    for concept in names.within(lead_in):
        found.setdefault(concept, _IN_THE_LEAD_IN)
    found = found or dict.fromkeys(names.within(item.stem), _IN_THE_CASE)
    return dict(list(found.items())[:_MOST_CONCEPTS])


def _ranked(
    item: ItemGist,
    concepts: set[UUID],
    objectives: Sequence[Objective],
    cosines: Matrix,
    least_cosine: float,
) -> tuple[SuggestedObjective, ...]:
    shares = numpy.array([not concepts.isdisjoint(each.concepts) for each in objectives], bool)
    is_own = numpy.array([each.id == item.objective for each in objectives], bool)
    scores = _SHARED_CONCEPT * shares + (1 - _SHARED_CONCEPT) * cosines
    fits = is_own | (cosines >= numpy.where(shares, _RELATED, least_cosine))
    return tuple(
        SuggestedObjective(
            objective=objectives[at].id,
            text=shortened(objectives[at].text, 400),
            confidence=confidence(scores[at]),
            fits=bool(fits[at]),
        )
        for at in best(scores + 2 * fits + 2 * is_own, _MOST_OBJECTIVES)
    )

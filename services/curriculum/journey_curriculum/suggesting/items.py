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
from journey_curriculum.suggesting.concepts import ConceptNames
from journey_curriculum.suggesting.vectors import Embed, Matrix, best, confidence
from journey_curriculum.teaching.copies import KnownConcept
from journey_curriculum.wording import topic_of

_MOST_CONCEPTS = 3
_MOST_OBJECTIVES = 5
_IN_THE_KEY = 0.9
_IN_THE_LEAD_IN = 0.7
_SHARED_CONCEPT = 0.15
# A course's objectives all share its subject, so the nearest must also stand out from the next.
# docs/evaluation.md says how these were chosen.
_FITTING_COSINE = 0.6
_FITTING_LEAD = 0.08

_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”]?\s+|\n")
_PATIENT = re.compile(
    r"\b(?:(?:year|month|week|day)s?[- ]old|history of|presents?|(?:patient|wo?man|man|child"
    r"|boy|girl)s? (?:with|who|has))\b",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:which|what|where|why|how)\b", re.IGNORECASE)


async def align(
    items: Sequence[ItemGist],
    objectives: Sequence[Objective],
    taught: Sequence[KnownConcept],
    embed: Embed,
) -> list[Alignment]:
    names = ConceptNames(taught)
    titles = {concept.id: concept.name for concept in taught}
    by_stem: Matrix = numpy.zeros((len(items), 0), numpy.float32)
    by_lead_in = by_stem
    if objectives:
        topics = (await embed([topic_of(objective.text) for objective in objectives])).T
        by_stem = await embed([f"{item.stem}\n{item.key}" for item in items]) @ topics
        by_lead_in = await embed([f"{lead_in(item.stem)}\n{item.key}" for item in items]) @ topics
    alignments = []
    for item, whole, asked in zip(items, by_stem, by_lead_in, strict=True):
        matched = _named(item, names) if item.concepts is None else {}
        alignments.append(
            Alignment(
                concepts=tuple(
                    MatchedConcept(id=key, name=titles[key], confidence=score)
                    for key, score in matched.items()
                ),
                objectives=_ranked(item, {*(item.concepts or matched)}, objectives, whole, asked),
            )
        )
    return alignments


def lead_in(stem: str) -> str:
    """What is asked, without the case: the last question, or else the sentence to complete."""
    sentences = [sentence for sentence in _SENTENCE_END.split(stem) if sentence.strip()] or [""]
    last = ([sentence for sentence in sentences if sentence.endswith("?")] or sentences)[-1]
    if (patient := _PATIENT.search(last)) is None:
        return last
    # The sentence tells of the patient too, before its question or after it.
    if asks := _ASKS.search(last, patient.end()):
        return last[asks.start() :]
    return last[: patient.start()]


def _named(item: ItemGist, names: ConceptNames) -> dict[UUID, float]:
    """A case names much in passing, so only the key and the lead-in count."""
    found = dict.fromkeys(names.within(item.key), _IN_THE_KEY)
    for concept in names.within(lead_in(item.stem)):
        found.setdefault(concept, _IN_THE_LEAD_IN)
    return dict(list(found.items())[:_MOST_CONCEPTS])


def _fitting(whole: Matrix, asked: Matrix) -> int | None:
    """The place of the one objective that is clearly about what is asked, if there is one."""
    if not len(asked):
        return None
    first, *others = best(asked, 2)
    is_clear = all(asked[first] - asked[other] >= _FITTING_LEAD for other in others)
    fits = is_clear and asked[first] >= _FITTING_COSINE and first == whole.argmax()
    return first if fits else None


def _ranked(
    item: ItemGist,
    concepts: set[UUID],
    objectives: Sequence[Objective],
    whole: Matrix,
    asked: Matrix,
) -> tuple[SuggestedObjective, ...]:
    shares = numpy.array([not concepts.isdisjoint(each.concepts) for each in objectives], bool)
    is_own = numpy.array([each.id == item.objective for each in objectives], bool)
    # Like words alone are no proof: "the enzyme that makes X" is near "the drug that blocks X".
    fits = is_own & (numpy.arange(len(objectives)) == _fitting(whole, asked))
    scores = _SHARED_CONCEPT * shares + (1 - _SHARED_CONCEPT) * (whole + asked) / 2
    return tuple(
        SuggestedObjective(
            objective=objectives[at].id,
            text=objectives[at].text,
            confidence=confidence(scores[at]),
            fits=bool(fits[at]),
        )
        for at in best(scores + 2 * is_own, _MOST_OBJECTIVES)
    )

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
from journey_contracts.outlines import AliasedConcept
from journey_runtime import ServiceContext
from journey_school.outlines import current_outline, taught_concepts
from journey_school.vectors import Embed, EmbedClient, Matrix, as_confidence, top_indexes
from journey_terminology.objectives import ConceptNames, topic_of

_MOST_CONCEPTS = 3
_MOST_OBJECTIVES = 5
_IN_THE_KEY = 0.9
_IN_THE_LEAD_IN = 0.7
_SHARED_CONCEPT = 0.15
# A course's objectives all share its subject, so the nearest must also stand out from the next.
# docs/reference/evaluation.md says how these were chosen.
_FITTING_COSINE = 0.6
_FITTING_LEAD = 0.08

_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”]?\s+|\n")
_PATIENT = re.compile(
    r"\b(?:(?:year|month|week|day)s?[- ]old|history of|presents?|(?:patient|wo?man|man|child"
    r"|boy|girl)s? (?:with|who|has))\b",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:which|what|where|why|how)\b", re.IGNORECASE)


async def align_items(
    ctx: ServiceContext, course: UUID, items: Sequence[ItemGist]
) -> list[Alignment]:
    """It needs the read models of `outline_of`, and calls embed. Give at least one item."""
    outline = await current_outline(ctx, course)
    needs_concepts = any(item.concepts is None for item in items)
    taught = await taught_concepts(ctx, course) if needs_concepts else []
    return await align(items, outline.objectives, taught, EmbedClient(ctx))


async def align(
    items: Sequence[ItemGist],
    objectives: Sequence[Objective],
    taught: Sequence[AliasedConcept],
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
    for item, stem_cosines, lead_in_cosines in zip(items, by_stem, by_lead_in, strict=True):
        matched = _named_concepts(item, names) if item.concepts is None else {}
        alignments.append(
            Alignment(
                concepts=tuple(
                    MatchedConcept(id=key, name=titles[key], confidence=score)
                    for key, score in matched.items()
                ),
                objectives=_ranked_objectives(
                    item, {*(item.concepts or matched)}, objectives, stem_cosines, lead_in_cosines
                ),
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


def _named_concepts(item: ItemGist, names: ConceptNames) -> dict[UUID, float]:
    """A case names much in passing, so only the key and the lead-in count."""
    found = dict.fromkeys(names.within(item.key), _IN_THE_KEY)
    for concept in names.within(lead_in(item.stem)):
        found.setdefault(concept, _IN_THE_LEAD_IN)
    return dict(list(found.items())[:_MOST_CONCEPTS])


def _fitting_index(stem_cosines: Matrix, lead_in_cosines: Matrix) -> int | None:
    """The place of the one objective that is clearly about what is asked, if there is one."""
    if not len(lead_in_cosines):
        return None
    first, *others = top_indexes(lead_in_cosines, 2)
    is_clear = all(
        lead_in_cosines[first] - lead_in_cosines[other] >= _FITTING_LEAD for other in others
    )
    fits = is_clear and lead_in_cosines[first] >= _FITTING_COSINE and first == stem_cosines.argmax()
    return first if fits else None


def _ranked_objectives(
    item: ItemGist,
    concepts: set[UUID],
    objectives: Sequence[Objective],
    stem_cosines: Matrix,
    lead_in_cosines: Matrix,
) -> tuple[SuggestedObjective, ...]:
    shares = numpy.array([not concepts.isdisjoint(slo.concepts) for slo in objectives], bool)
    is_intended = numpy.array([slo.id == item.objective for slo in objectives], bool)
    # Like words alone are no proof: "the enzyme that makes X" is near "the drug that blocks X".
    fits = is_intended & (
        numpy.arange(len(objectives)) == _fitting_index(stem_cosines, lead_in_cosines)
    )
    scores = _SHARED_CONCEPT * shares + (1 - _SHARED_CONCEPT) * (stem_cosines + lead_in_cosines) / 2
    return tuple(
        SuggestedObjective(
            objective=objectives[index].id,
            text=objectives[index].text,
            confidence=as_confidence(scores[index]),
            fits=bool(fits[index]),
        )
        for index in top_indexes(scores + 2 * is_intended, _MOST_OBJECTIVES)
    )

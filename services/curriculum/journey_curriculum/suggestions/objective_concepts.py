"""The concepts that address an objective, among those that its course teaches."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from journey_contracts.base import BUILTIN
from journey_curriculum.plans.records import SloTag, changed
from journey_curriculum.teaching.schemas import KnownConcept
from journey_school.vectors import Embed, as_confidence, top_indexes
from journey_terminology.name_conflicts import opposites
from journey_terminology.objectives import ConceptNames, topic_of

_NAMED = 0.9
_MOST_BY_MEANING = 3


async def find_concepts(
    objectives: Sequence[str], taught: Sequence[KnownConcept], embed: Embed, least_cosine: float
) -> dict[str, list[SloTag]]:
    """By objective: those that it names or, if it names none, the nearest in meaning."""
    names = ConceptNames(taught)
    found = {
        text: [_tag(concept, _NAMED) for concept in dict.fromkeys(names.within(text))]
        for text in objectives
    }
    if taught and (unnamed := [text for text, tags in found.items() if not tags]):
        topics = await embed([topic_of(text) for text in unnamed])
        cosines = topics @ (await embed([concept.name for concept in taught])).T
        for text, row in zip(unnamed, cosines, strict=True):
            found[text] = [
                _tag(taught[index].id, row[index])
                for index in top_indexes(row, _MOST_BY_MEANING)
                if row[index] >= least_cosine and not opposites(topic_of(text), taught[index].name)
            ]
    return found


def follow_merges(
    tags: Iterable[SloTag], concepts: Mapping[UUID, KnownConcept]
) -> tuple[SloTag, ...]:
    """Tags follow a merged concept, and rest while theirs is gone."""
    followed: dict[str, SloTag] = {}
    for tag in tags:
        if concept := concepts.get(UUID(tag.target)):
            target = str(concept.merged_into or concept.id)
            tag = changed(tag, target=target, dormant=concept.gone and not concept.merged_into)
        existing = followed.get(tag.target)
        if existing is None or (tag.stated and not (existing.stated and existing.holds)):
            followed[tag.target] = tag
    return tuple(followed.values())


def _tag(concept: UUID, score: float) -> SloTag:
    return SloTag(target=str(concept), provider=BUILTIN, confidence=as_confidence(score))

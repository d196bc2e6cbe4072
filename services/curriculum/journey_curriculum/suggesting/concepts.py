"""The concepts that address an objective, among those that its course teaches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from uuid import UUID

from journey_contracts.base import BUILTIN
from journey_curriculum.plans.records import SloTag
from journey_curriculum.storage import changed
from journey_curriculum.suggesting.vectors import Embed, best, confidence
from journey_curriculum.teaching.copies import KnownConcept
from journey_curriculum.wording import topic_of
from journey_terminology.contrasts import opposites
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose.stems import WORD

_NAMED = 0.9
_LONGEST_NAME = 8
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
                _tag(taught[at].id, row[at])
                for at in best(row, _MOST_BY_MEANING)
                if row[at] >= least_cosine and not opposites(topic_of(text), taught[at].name)
            ]
    return found


def following(tags: Iterable[SloTag], concepts: Mapping[UUID, KnownConcept]) -> tuple[SloTag, ...]:
    """Tags follow a merged concept, and rest while theirs is gone."""
    followed: dict[str, SloTag] = {}
    for tag in tags:
        if concept := concepts.get(UUID(tag.target)):
            target = str(concept.merged_into or concept.id)
            tag = changed(tag, target=target, dormant=concept.gone and not concept.merged_into)
        held = followed.get(tag.target)
        if held is None or (tag.stated and not (held.stated and held.holds)):
            followed[tag.target] = tag
    return tuple(followed.values())


class ConceptNames:
    def __init__(self, concepts: Iterable[KnownConcept]) -> None:
        self._folded: dict[str, list[UUID]] = defaultdict(list)
        # Folded, AS and ALL would be everyday words.
        self._abbreviations: dict[str, list[UUID]] = defaultdict(list)
        for concept in concepts:
            for name in (concept.name, *concept.aliases):
                if is_abbreviation(name):
                    self._abbreviations[name.removesuffix("s")].append(concept.id)
                else:
                    self._folded[fold(name)].append(concept.id)

    def within(self, text: str) -> Iterator[UUID]:
        """The longest name wins, so "heart failure" does not name the heart."""
        words, at, covered = fold(text).split(), 0, set()
        while at < len(words):
            ends = range(min(at + _LONGEST_NAME, len(words)), at, -1)
            end = next((end for end in ends if " ".join(words[at:end]) in self._folded), None)
            if end is not None:
                yield from self._folded[" ".join(words[at:end])]
                covered.update(words[at:end])
            at = end or at + 1
        for word in WORD.findall(text):
            if fold(word) not in covered:
                yield from self._abbreviations.get(word.removesuffix("s"), ())


def _tag(concept: UUID, score: float) -> SloTag:
    return SloTag(target=str(concept), provider=BUILTIN, confidence=confidence(score))

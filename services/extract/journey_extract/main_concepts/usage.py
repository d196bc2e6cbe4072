"""Where and how often a document names each of its concepts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from journey_contracts.documents import Chunk
from journey_extract.reading.proposal import ConceptName
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.passages import is_summary_heading, teaching_lines
from journey_text.mentions import longest_mentions

Key = TypeVar("Key", bound=Hashable)

_LONGEST_BULLET = 120


@dataclass
class Usage:
    uses: Counter[str] = field(default_factory=Counter)
    """By heading, in the text that teaches. A line that stepwise slides repeat counts once."""
    titled: float = 0
    """The share of the text under titles that name it, times how much of each title it is."""
    is_highlighted: bool = False
    """An objective, a summary or a list of key terms names it, or it is a bullet by itself."""


class NameFinder(Generic[Key]):
    """Finds names in any spelling. The longest wins, so "heart failure" does not name the heart."""

    def __init__(self, names: Mapping[Key, Iterable[str]]) -> None:
        self._concepts: dict[str, list[Key]] = defaultdict(list)
        for key, own in names.items():
            # Folding loses the capitals that tell OR from "or".
            distinct = (n for n in own if not (is_abbreviation(n) and english.is_everyday(n)))
            for folded in set(map(fold, distinct)):
                self._concepts[folded].append(key)
        self._beginnings = {
            " ".join(words[:end])
            for words in map(str.split, self._concepts)
            for end in range(1, len(words))
        }

    def shares(self, text: str) -> Iterator[tuple[Key, float]]:
        """Each concept that is named, with the share of the text's content words in its name."""
        words = fold(text).split()
        is_content = [word.isalpha() and word not in english.FUNCTION_WORDS for word in words]
        for found in longest_mentions(words, self._concepts.get, self._beginnings.__contains__):
            share = sum(is_content[found.start : found.end]) / max(1, sum(is_content))
            yield from ((key, share) for key in found.concept)

    def named(self, text: str) -> list[Key]:
        return [key for key, _ in self.shares(text)]


def usage_of(
    concepts: Mapping[Key, Sequence[ConceptName]],
    chunks: Sequence[Chunk],
    objectives: Iterable[str],
) -> dict[Key, Usage]:
    names = {
        key: {name for named in namings for name in (named.name, *named.aliases)}
        for key, namings in concepts.items()
    }
    finder = NameFinder(names)
    usage = {key: Usage() for key in names}
    seen: set[str] = set()
    titles: Counter[str] = Counter()
    for chunk in chunks:
        lines = [line for line in teaching_lines(chunk.text, chunk.heading) if line not in seen]
        seen.update(lines)
        for line in lines:
            for key in finder.named(line):
                usage[key].uses[chunk.heading] += 1
            # The labels of a diagram stand alone too, but nobody chose them for this lecture.
            if not chunk.transcribed_by and len(line) <= _LONGEST_BULLET:
                for key, share in finder.shares(line.partition(" (")[0]):
                    usage[key].is_highlighted |= share == 1
        if lines:
            length = sum(len(line.split()) for line in lines)
            titles.update(dict.fromkeys(chunk.heading.split(" > "), length))
    whole = sum(len(line.split()) for line in seen)
    for title, length in titles.items():
        for key, share in finder.shares(title):
            usage[key].titled += share * length / whole
    summaries = (chunk.text for chunk in chunks if is_summary_heading(chunk.heading))
    for text in (*objectives, *summaries):
        for key in (key for line in text.splitlines() for key in finder.named(line)):
            usage[key].is_highlighted = True
    return usage

"""Where the words that a question quotes are now."""

import re
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from journey_contracts.documents import Place
from journey_contracts.items import FlagCause, Source
from journey_terminology.prose.quotes import closest_quote, find_quote
from journey_text.sentences import without_asides

QUOTED = re.compile(r"“([^“”]+?)[.…]?”")
_LEAST_LIKENESS = 0.5


class CitedPassage(Place):
    """A chunk of a document. Its text is empty until ingest's event has arrived."""

    chunk: UUID
    document: UUID
    document_title: str
    text: str
    earlier_texts: tuple[str, ...] = ()
    """What older readers made of the same part of its file."""
    formerly: tuple[UUID, ...] = ()
    departure: FlagCause | None = None

    def quoting(self, quote: str) -> Source:
        return Source(**dict(self), quote=quote)

    def find(self, quote: str) -> str | None:
        if quote in self.text and not self.earlier_texts:
            return quote
        return _find(quote, self.text)

    def ever_held(self, quote: str) -> bool:
        return any(_find(quote, text) for text in (self.text, *self.earlier_texts))


def _find(quote: str, text: str) -> str | None:
    """A reason quotes a sentence without its references."""
    bare_text = "\n".join(map(without_asides, text.splitlines()))
    return find_quote(quote, text) or (find_quote(quote, bare_text) and quote)


class LocatedQuote(NamedTuple):
    source: Source
    """In its present place or, if its words have changed or gone, where they last stood."""
    cause: FlagCause | None = None
    replacement: Source | None = None


class CitedPassages(NamedTuple):
    by_chunk: Mapping[UUID, CitedPassage]
    """Those that are cited, and those that hold their text since it was read again."""
    candidates: Mapping[UUID, Sequence[CitedPassage]]
    """By a cited chunk whose words have changed or gone, those that may have taken its place."""

    def heirs(self, chunk: UUID) -> list[CitedPassage]:
        present = [passage for passage in self.by_chunk.values() if not passage.departure]
        same = [passage for passage in present if passage.chunk == chunk]
        return same + [passage for passage in present if chunk in passage.formerly]

    def follow(self, source: Source) -> LocatedQuote:
        cited = self.by_chunk.get(source.chunk)
        if cited is None or not (cited.text or cited.departure):
            return LocatedQuote(source)
        heirs = self.heirs(source.chunk)
        for heir in heirs:
            if words := heir.find(source.quote):
                return LocatedQuote(heir.quoting(words))
        if cited.text:
            # A later file may have another name, and never held these words.
            title = source.document_title if cited.departure else cited.document_title
            source = cited.quoting(source.quote).model_copy(update={"document_title": title})
        candidates = [*heirs, *self.candidates.get(source.chunk, ())]
        cause = cited.departure or FlagCause.PASSAGE_CHANGED
        return LocatedQuote(source, cause, _replacement(source, candidates))


def _replacement(source: Source, candidates: Sequence[CitedPassage]) -> Source | None:
    """It is only offered. A passage under the same heading is, however much it was rewritten."""
    offers = []
    for passage in candidates:
        likeness = closest_quote(source.quote, passage.text)
        is_in_its_place = passage.chunk == source.chunk or (
            bool(source.heading) and passage.heading == source.heading
        )
        alike = likeness.share + _LEAST_LIKENESS * is_in_its_place
        if likeness.quote and alike >= _LEAST_LIKENESS:
            offers.append((alike, passage.quoting(likeness.quote)))
    _, best = max(offers, key=itemgetter(0), default=(0, None))
    return best

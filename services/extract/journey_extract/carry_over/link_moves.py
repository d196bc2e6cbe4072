"""Where a link or a relation belongs, once its chunk's text has been read again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_extract.concepts.links import PassageLink
from journey_terminology.names import has_name
from journey_terminology.prose.quotes import closest_quote, find_quote, words_of
from journey_text.sentences import sentences

_LEAST_LIKENESS = 0.5


class EarlierChunk(Model):
    id: UUID
    text: str
    read_by: str | None


class QuoteLocation(NamedTuple):
    chunk: Chunk
    quote: str


def locate_quote(quote: str, successors: Sequence[Chunk]) -> QuoteLocation | None:
    """None if the words have gone, as struck text does."""
    likenesses = [(closest_quote(quote, successor.text), successor) for successor in successors]
    likeness, successor = max(likenesses, key=lambda pair: pair[0].share)
    return QuoteLocation(successor, likeness.quote) if likeness.share >= _LEAST_LIKENESS else None


def moved(
    link: PassageLink, earlier: EarlierChunk, successors: Sequence[Chunk]
) -> Iterator[PassageLink]:
    """It follows its quote, and each sentence on its concept that is now in another chunk."""
    locations: dict[UUID, QuoteLocation] = {}
    naming = (sentence for sentence in sentences(earlier.text) if _names(link, sentence))
    for words in (link.quote, *naming):
        if any(find_quote(words, location.chunk.text) for location in locations.values()):
            continue
        location = locate_quote(words, successors)
        # Elsewhere, a sentence that is merely alike may be on another concept.
        if location and (
            location.chunk.id == link.chunk
            or find_quote(words, location.quote)
            or _names(link, location.quote)
        ):
            locations.setdefault(location.chunk.id, location)
        if locations and len(successors) == 1:
            break
    for location in locations.values():
        first_chunk = link.first_chunk or link.chunk
        yield link.model_copy(
            update={
                "chunk": location.chunk.id,
                "first_chunk": None if first_chunk == location.chunk.id else first_chunk,
                "quote": location.quote,
                "definition": _definition(link, earlier, successors, location),
            }
        )


def _names(link: PassageLink, sentence: str) -> bool:
    return has_name(f"{link.heading.rpartition(' > ')[2]} {sentence}", link.name, *link.aliases)


def _definition(
    link: PassageLink, earlier: EarlierChunk, successors: Sequence[Chunk], location: QuoteLocation
) -> str:
    """One that was taken from the text must not keep what was misread or struck out."""
    is_quoted = link.definition == link.quote or find_quote(link.definition, earlier.text)
    if not is_quoted or any(find_quote(link.definition, chunk.text) for chunk in successors):
        return link.definition
    return (locate_quote(link.definition, successors) or location).quote


def one_per_concept(links: Sequence[PassageLink]) -> list[PassageLink]:
    """Of a chunk's links to one concept, what a person has confirmed or rejected comes first."""
    ranked = sorted(
        links,
        key=lambda link: (
            link.verified,
            link.verdict is not None,
            link.first_chunk is None,
            link.confidence,
        ),
    )
    return list({(link.chunk, link.proposed): link for link in ranked}.values())


def is_mostly_known(chunk: Chunk, earlier: Sequence[EarlierChunk]) -> bool:
    """If an older parser missed most of it, it is read for concepts again."""
    known = {word for before in earlier if before.read_by for word in words_of(before.text)}
    words = words_of(chunk.text)
    return 2 * sum(word in known for word in words) >= len(words)

"""Where a link or a relation belongs, once its chunk's text has been read again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_extract.concepts.links import Link
from journey_terminology.names import fold
from journey_terminology.prose.quotes import closest_quote, find_quote, words_of
from journey_text.sentences import sentences

_LEAST_LIKENESS = 0.5


class EarlierChunk(Model):
    id: UUID
    text: str
    read_by: str | None


class Home(NamedTuple):
    chunk: Chunk
    quote: str


def home_of(quote: str, heirs: Sequence[Chunk]) -> Home | None:
    """None if the words have gone, as struck text does."""
    likenesses = [(closest_quote(quote, heir.text), heir) for heir in heirs]
    likeness, heir = max(likenesses, key=lambda pair: pair[0].share)
    return Home(heir, likeness.quote) if likeness.share >= _LEAST_LIKENESS else None


def moved(link: Link, earlier: EarlierChunk, heirs: Sequence[Chunk]) -> Iterator[Link]:
    """It follows its quote, and each sentence on its concept that is now in another chunk."""
    homes: dict[UUID, Home] = {}
    said = [sentence for line in earlier.text.splitlines() for sentence in sentences(line)]
    for words in (link.quote, *(sentence for sentence in said if _names(link, sentence))):
        if any(find_quote(words, home.chunk.text) for home in homes.values()):
            continue
        home = home_of(words, heirs)
        # Elsewhere, a sentence that is merely alike may be on another concept.
        if home and (
            home.chunk.id == link.chunk or find_quote(words, home.quote) or _names(link, home.quote)
        ):
            homes.setdefault(home.chunk.id, home)
        if homes and len(heirs) == 1:
            break
    for home in homes.values():
        first_chunk = link.first_chunk or link.chunk
        yield link.model_copy(
            update={
                "chunk": home.chunk.id,
                "first_chunk": None if first_chunk == home.chunk.id else first_chunk,
                "quote": home.quote,
                "definition": _definition(link, earlier, heirs, home),
            }
        )


def _names(link: Link, sentence: str) -> bool:
    said = fold(f"{link.heading.rpartition(' > ')[2]} {sentence}")
    return any(f" {fold(name)} " in f" {said} " for name in (link.name, *link.aliases))


def _definition(link: Link, earlier: EarlierChunk, heirs: Sequence[Chunk], home: Home) -> str:
    """One that was taken from the text must not keep what was misread or struck out."""
    is_quoted = link.definition == link.quote or find_quote(link.definition, earlier.text)
    if not is_quoted or any(find_quote(link.definition, heir.text) for heir in heirs):
        return link.definition
    return (home_of(link.definition, heirs) or home).quote


def one_for_each(links: Sequence[Link]) -> list[Link]:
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

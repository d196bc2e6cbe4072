"""The passages whose titles name a concept. They teach it, even if no sentence is about it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.concepts import Coverage
from journey_contracts.documents import Chunk
from journey_extract.concepts.links import BY_TITLE, PassageLink
from journey_extract.main_concepts.usage import NameFinder
from journey_extract.reading.proposal import EXPLAINED, Proposal
from journey_terminology.names import has_name
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.passages import (
    LONGEST_SENTENCE,
    asserts,
    is_idle_heading,
    is_objectives_heading,
    teaching_lines,
)
from journey_text.sentences import sentences


def titled_passages(
    concepts: Mapping[UUID, Sequence[PassageLink]], chunks: Sequence[Chunk]
) -> dict[UUID, dict[UUID, str]]:
    """By concept, its chunks, each with a quote."""
    names = {
        key: {name for link in links for name in (link.name, *link.aliases)}
        for key, links in concepts.items()
    }
    # "Insulin resistance" hides the insulin in it, but a phrase such as "insulin release" does not.
    established = {
        key: names[key]
        for key, links in concepts.items()
        if any(link.term or link.reader_confidence >= EXPLAINED for link in links)
    }
    finders = NameFinder(names), NameFinder(established)
    typed = {chunk.slide for chunk in chunks if chunk.slide and not chunk.transcribed_by}
    titled: dict[UUID, dict[UUID, str]] = defaultdict(dict)
    for chunk in chunks:
        # A slide counts once, by its own text if it has any.
        if not (chunk.transcribed_by and chunk.slide in typed):
            title = _title(chunk.heading)
            for key in {key for finder in finders for key in finder.named(title)}:
                if quote := _quote(chunk, names[key]):
                    titled[key][chunk.id] = quote
    return titled


def by_title(like: PassageLink, chunk: UUID, quote: str) -> Proposal:
    own = {"chunk": chunk, "quote": quote, "confidence": BY_TITLE, "coverage": Coverage.EXAMPLE}
    return Proposal(**dict(like) | own)


def _title(heading: str) -> str:
    """The innermost that has a subject, as "Summary" has none."""
    if is_idle_heading(heading) or is_objectives_heading(heading):
        return ""
    return next((title for title in reversed(heading.split(" > ")) if not is_facet(title)), "")


def _quote(chunk: Chunk, names: set[str]) -> str | None:
    """A slide is about its title. A section may wander, so its passage must name the concept."""
    lines = list(teaching_lines(chunk.text, chunk.heading))
    said = (sentence for line in lines for sentence in sentences(line) if asserts(sentence))
    quote = next((sentence for sentence in said if has_name(sentence, *names)), "")
    if chunk.slide and not quote:
        quote = next(iter(lines), chunk.text.partition("\n")[0])
    return quote[:LONGEST_SENTENCE] or None

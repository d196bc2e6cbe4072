"""From what is known of an item's sources to its concept, its citations and its flags."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptLink, TeachingLink
from journey_contracts.formatting import listed
from journey_contracts.items import (
    LETTERS,
    FlagCause,
    ItemStatus,
    ItemText,
    Source,
    SourceChange,
    SourceFlag,
    Target,
)
from journey_item_bank.sources.passages import QUOTED, Followed, Passages
from journey_item_bank.versions import Footing, Version
from journey_terminology.prose.quotes import find_quote

_REASONS = {
    FlagCause.PASSAGE_CHANGED: "{passage} ({place}) has been changed or removed.",
    FlagCause.DOCUMENT_WITHDRAWN: "{document} ({place}) has been withdrawn.",
    FlagCause.LINK_UNVERIFIED: (
        '{passage} ({place}) is {no_longer} verified as teaching "{concept}".'
    ),
}
_CITED = {"passage": "The cited passage", "document": "The cited document"}
_BEHIND_AN_OPTION = {
    "passage": "A passage that its wrong options draw on",
    "document": "A document that its wrong options draw on",
}


class KnownConcept(Model):
    id: UUID
    name: str
    merged_into: UUID | None = None


class Known(NamedTuple):
    """What has arrived so far about the chunks that an item's versions rely on."""

    passages: Passages
    links: Mapping[UUID, Sequence[ConceptLink]]
    concepts: Mapping[UUID, KnownConcept]
    drafted: ItemText | None = None
    """The first version, if it drew on other concepts' passages."""

    def successor(self, link: TeachingLink) -> ConceptLink | None:
        """What the link has become, through merges and splits."""
        links = self.links.get(link.chunk, ())
        same = [each for each in links if each.concept == link.concept]
        moved = [each for each in links if link.concept in each.formerly]
        return next(iter(same + moved), None)

    def after_merges(self, concept: UUID) -> UUID:
        known = self.concepts.get(concept)
        return known.merged_into if known and known.merged_into else concept

    def current(self, target: Target) -> Target:
        concept = self.after_merges(target.concept)
        name = self.concepts[concept].name if concept in self.concepts else target.name
        return Target(concept=concept, name=name, confidence=target.confidence)

    def merged(self, targets: Sequence[Target]) -> tuple[Target, ...]:
        return tuple({target.concept: target for target in map(self.current, targets)}.values())

    def as_now(self, link: TeachingLink) -> TeachingLink:
        successor = self.successor(link)
        concept = successor.concept if successor else self.after_merges(link.concept)
        return link.model_copy(update={"concept": concept})


class Fault(NamedTuple):
    source: Source
    cause: FlagCause
    concept: str
    change: SourceChange | None = None
    is_cited: bool = True
    """Or else only wrong options draw on it."""


def links_to_verify(version: Version, known: Known) -> list[TeachingLink]:
    """Each in the chunk that holds its text now. One whose passage has left is a flag's matter."""
    links = []
    for link in version.relies_on:
        heirs = [
            link.model_copy(update={"chunk": heir.chunk})
            for heir in known.passages.heirs(link.chunk)
        ]
        if link.chunk not in known.passages.by_chunk:
            links.append(link)
        elif heirs:
            links.append(next(filter(known.successor, heirs), heirs[0]))
    return links


def doubted(version: Version, known: Known) -> list[TeachingLink]:
    """The links that look unverified here. The copy may lag, so extract is asked too."""
    heard_of = [link for link in links_to_verify(version, known) if link.chunk in known.links]
    return [link for link in heard_of if not ((now := known.successor(link)) and now.verified)]


def on_footing(
    versions: Sequence[Version], known: Known, confirmed: Sequence[UUID] = ()
) -> list[Version]:
    """`confirmed` are the chunks whose links extract has just called unverified."""
    followed = [_with_citations(version, known) for version in versions]
    said = {*versions[-1].unverified, *confirmed}
    doubts = {link.chunk for version in followed for link in doubted(version, known)}
    footing = _footing(followed[-1], known, tuple(sorted(doubts & said)))
    return [
        version.model_copy(update=dict(footing) | {"flags": _flags(version, known, footing)})
        for version in followed
    ]


def _with_citations(version: Version, known: Known) -> Version:
    sources = tuple(known.passages.follow(source).source for source in version.content.sources)
    cited = None if sources == version.content.sources else sources
    return version.model_copy(update={"cited": cited})


def _footing(version: Version, known: Known, unverified: tuple[UUID, ...]) -> Footing:
    successors = filter(None, map(known.successor, version.cited_links))
    linked = next((link.concept for link in successors), version.original_concept)
    taught = [known.current(Target(concept=linked, name=version.concept_name))] if linked else []
    placed = version.placement
    chosen = known.merged(placed.concepts) if placed.concepts_by or not taught else taught
    return Footing(
        linked_concept=linked,
        targets=tuple({target.concept: target for target in chosen}.values()),
        version_targets={
            number: known.merged(targets) for number, targets in placed.version_concepts.items()
        },
        concept_name=taught[0].name if taught else "",
        unverified=unverified,
    )


def lost_words(version: Version, known: Known) -> Iterator[Fault]:
    """What it quotes, or draws on, that has changed or gone."""
    for followed in map(known.passages.follow, version.content.sources):
        if followed.cause:
            yield Fault(followed.source, followed.cause, version.concept_name, _change(followed))
    for link in version.option_links:
        if passage := known.passages.by_chunk.get(link.chunk):
            reasons = _reasons_on(link.concept_name, version.content)
            quotes = [
                quote for quote in QUOTED.findall("\n".join(reasons)) if passage.has_said(quote)
            ]
            for followed in (known.passages.follow(passage.quoting(quote)) for quote in quotes):
                if followed.cause and not _is_still_taught(followed):
                    change = _change(followed)
                    yield Fault(followed.source, followed.cause, link.concept_name, change, False)
            is_withdrawn = passage.departure is FlagCause.DOCUMENT_WITHDRAWN
            if is_withdrawn and not quotes and _is_as_drafted(link, version.content, known):
                source = passage.quoting("")
                yield Fault(source, FlagCause.DOCUMENT_WITHDRAWN, link.concept_name, None, False)


def _change(followed: Followed) -> SourceChange:
    return SourceChange(before=followed.source, after=followed.replacement)


def _is_still_taught(followed: Followed) -> bool:
    now = followed.replacement
    return now is not None and find_quote(followed.source.quote, now.quote) is not None


def _reasons_on(name: str, content: ItemText) -> list[str]:
    return [
        option.reason
        for option in content.options
        if option.reason and name.casefold() in f"{option.text}\n{option.reason}".casefold()
    ]


def _is_as_drafted(link: TeachingLink, content: ItemText, known: Known) -> bool:
    """What a person has rewritten since rests on that person's word."""
    drafted = known.drafted or content
    if link.concept_name.casefold() in content.stem.casefold() and content.stem == drafted.stem:
        return True
    reasons = _reasons_on(link.concept_name, content)
    return any(option.reason in reasons for option in drafted.options)


def _unverified(version: Version, known: Known, footing: Footing) -> Iterator[Fault]:
    cited = {source.chunk: source for source in version.sources}
    for link in doubted(version, known):
        passage = known.passages.by_chunk.get(link.chunk)
        is_cited = link.concept == version.original_concept
        source = cited.get(link.chunk) or (passage and passage.quoting(""))
        if source and link.chunk in footing.unverified:
            name = footing.concept_name if is_cited else link.concept_name
            yield Fault(source, FlagCause.LINK_UNVERIFIED, name, None, is_cited)


def _flags(version: Version, known: Known, footing: Footing) -> tuple[SourceFlag, ...]:
    since = {flag.chunk: flag.since for flag in version.flags}
    by_chunk: dict[UUID, list[Fault]] = {}
    found = (*lost_words(version, known), *_unverified(version, known, footing))
    for fault in found:
        by_chunk.setdefault(fault.source.chunk, []).append(fault)
    return tuple(
        SourceFlag(
            chunk=chunk,
            document=faults[0].source.document,
            cause=faults[0].cause,
            reason=_reason(faults[0], version, found),
            since=since.get(chunk) or datetime.now(UTC),
            changes=tuple(dict.fromkeys(fault.change for fault in faults if fault.change)),
            concept_name=faults[0].concept
            if faults[0].cause is FlagCause.LINK_UNVERIFIED
            else None,
        )
        for chunk, faults in by_chunk.items()
    )


def _withdrawn_behind_options(source: Source, version: Version, faults: Sequence[Fault]) -> str:
    """The same for all of the document's passages, so that it is said once."""
    concepts = [fault.concept for fault in faults if fault.source.document == source.document]
    reasons = {reason for name in concepts for reason in _reasons_on(name, version.content)}
    letters = [
        letter
        for letter, option in zip(LETTERS, version.content.options, strict=False)
        if option.reason in reasons and not option.correct
    ]
    named = f" See option{'s' * (len(letters) > 1)} {listed(letters)}." if letters else ""
    return f"{_BEHIND_AN_OPTION['document']} ({source.document_title}) has been withdrawn.{named}"


def _reason(fault: Fault, version: Version, faults: Sequence[Fault]) -> str:
    if fault.cause is FlagCause.DOCUMENT_WITHDRAWN and not fault.is_cited:
        return _withdrawn_behind_options(fault.source, version, faults)
    is_newly_cited = version.standing is ItemStatus.DRAFT and any(
        change.after == fault.source for change in version.recited
    )
    return _REASONS[fault.cause].format(
        place=fault.source.cited_in(fault.source.document_title),
        concept=fault.concept,
        no_longer="not yet" if is_newly_cited else "no longer",
        **(_CITED if fault.is_cited else _BEHIND_AN_OPTION),
    )

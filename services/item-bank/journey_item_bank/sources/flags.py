"""Decides when an item is flagged: a cited passage has changed, gone or lost its verification."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from more_itertools import map_reduce
from pydantic import Field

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
from journey_contracts.usmle import Axis
from journey_item_bank.items.version import SourceStatus, Version
from journey_item_bank.sources.passages import QUOTED, CitedPassages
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


class ConceptRecord(Model):
    id: UUID
    name: str
    merged_into: UUID | None = None
    usmle: dict[Axis, str] = Field(default_factory=dict)
    usmle_stated: bool = False


class SourceFacts(NamedTuple):
    """What has arrived so far about the chunks that an item's versions rely on."""

    passages: CitedPassages
    links: Mapping[UUID, Sequence[ConceptLink]]
    concepts: Mapping[UUID, ConceptRecord]
    drafted: ItemText | None = None
    """The first version, if it drew on other concepts' passages."""

    def successor(self, link: TeachingLink) -> ConceptLink | None:
        """What the link has become, through merges and splits."""
        links = self.links.get(link.chunk, ())
        same = [current for current in links if current.concept == link.concept]
        moved = [current for current in links if link.concept in current.formerly]
        return next(iter(same + moved), None)

    def after_merges(self, concept: UUID) -> UUID:
        record = self.concepts.get(concept)
        return record.merged_into if record and record.merged_into else concept

    def current(self, target: Target) -> Target:
        concept = self.after_merges(target.concept)
        name = self.concepts[concept].name if concept in self.concepts else target.name
        return target.model_copy(update={"concept": concept, "name": name})

    def usmle_through(self, targets: Sequence[Target]) -> dict[Axis, str]:
        """A concept that was only matched to its words lends less, unless a person tagged it."""
        record = self.concepts.get(targets[0].concept) if targets else None
        if record is None:
            return {}
        if record.usmle_stated or targets[0].confidence is None:
            return record.usmle
        if targets[0].term or Axis.SYSTEM not in record.usmle:
            return {}
        # Its lecture settles the system. The discipline depends on what is asked about it.
        return {Axis.SYSTEM: record.usmle[Axis.SYSTEM]}

    def merged(self, targets: Sequence[Target]) -> tuple[Target, ...]:
        return tuple({target.concept: target for target in map(self.current, targets)}.values())

    def as_now(self, link: TeachingLink) -> TeachingLink:
        successor = self.successor(link)
        concept = successor.concept if successor else self.after_merges(link.concept)
        return link.model_copy(update={"concept": concept})


class SourceFault(NamedTuple):
    source: Source
    cause: FlagCause
    concept: str
    change: SourceChange | None = None
    is_cited: bool = True
    """False if only wrong options draw on it."""


def links_to_verify(version: Version, facts: SourceFacts) -> list[TeachingLink]:
    """Each in the chunk that holds its text now. One whose passage has left is a flag's matter."""
    links = []
    for link in version.relies_on:
        heirs = [
            link.model_copy(update={"chunk": heir.chunk})
            for heir in facts.passages.heirs(link.chunk)
        ]
        if link.chunk not in facts.passages.by_chunk:
            links.append(link)
        elif heirs:
            links.append(next(filter(facts.successor, heirs), heirs[0]))
    return links


def doubtful_links(version: Version, facts: SourceFacts) -> list[TeachingLink]:
    """The links that look unverified here. The read model may lag, so extract is asked too."""
    heard_of = [link for link in links_to_verify(version, facts) if link.chunk in facts.links]
    return [link for link in heard_of if not ((now := facts.successor(link)) and now.verified)]


def with_source_status(
    versions: Sequence[Version], facts: SourceFacts, confirmed: Sequence[UUID] = ()
) -> list[Version]:
    """`confirmed` are the chunks whose links extract has just called unverified."""
    followed = [_with_citations(version, facts) for version in versions]
    unverified = {*versions[-1].unverified, *confirmed}
    doubts = {link.chunk for version in followed for link in doubtful_links(version, facts)}
    status = _source_status(followed[-1], facts, tuple(sorted(doubts & unverified)))
    return [
        version.model_copy(update=dict(status) | {"flags": _flags(version, facts, status)})
        for version in followed
    ]


def _with_citations(version: Version, facts: SourceFacts) -> Version:
    sources = tuple(facts.passages.follow(source).source for source in version.content.sources)
    cited = None if sources == version.content.sources else sources
    return version.model_copy(update={"cited": cited})


def _source_status(
    version: Version, facts: SourceFacts, unverified: tuple[UUID, ...]
) -> SourceStatus:
    successors = filter(None, map(facts.successor, version.cited_links))
    linked = next((link.concept for link in successors), version.original_concept)
    taught = [facts.current(Target(concept=linked, name=version.concept_name))] if linked else []
    placed = version.placement
    chosen = facts.merged(placed.concepts) if placed.concepts_by or not taught else tuple(taught)
    return SourceStatus(
        linked_concept=linked,
        targets=chosen,
        version_targets={
            number: facts.merged(targets) for number, targets in placed.version_concepts.items()
        },
        concept_name=taught[0].name if taught else "",
        concept_usmle=facts.usmle_through(chosen),
        unverified=unverified,
    )


def changed_quotes(version: Version, facts: SourceFacts) -> Iterator[SourceFault]:
    """What it quotes, or draws on, that has changed or gone."""
    for source, cause, replacement in map(facts.passages.follow, version.content.sources):
        if cause:
            change = SourceChange(before=source, after=replacement)
            yield SourceFault(source, cause, version.concept_name, change)
    for link in version.option_links:
        if (passage := facts.passages.by_chunk.get(link.chunk)) is None:
            continue
        reasons = "\n".join(_reasons_on(link.concept_name, version.content))
        quotes = list(map(passage.quoting, filter(passage.ever_held, QUOTED.findall(reasons))))
        for source, cause, replacement in map(facts.passages.follow, quotes):
            # Words that its replacement has too are still taught.
            if cause and not (replacement and find_quote(source.quote, replacement.quote)):
                change = SourceChange(before=source, after=replacement)
                yield SourceFault(source, cause, link.concept_name, change, is_cited=False)
        withdrawn = FlagCause.DOCUMENT_WITHDRAWN
        is_withdrawn = passage.departure is withdrawn
        if is_withdrawn and not quotes and _is_as_drafted(link, version.content, facts):
            yield SourceFault(passage.quoting(""), withdrawn, link.concept_name, is_cited=False)


def _reasons_on(name: str, content: ItemText) -> list[str]:
    return [
        option.reason
        for option in content.options
        if option.reason and name.casefold() in f"{option.text}\n{option.reason}".casefold()
    ]


def _is_as_drafted(link: TeachingLink, content: ItemText, facts: SourceFacts) -> bool:
    """What a person has rewritten since rests on that person's word."""
    drafted = facts.drafted or content
    if link.concept_name.casefold() in content.stem.casefold() and content.stem == drafted.stem:
        return True
    reasons = _reasons_on(link.concept_name, content)
    return any(option.reason in reasons for option in drafted.options)


def _unverified(
    version: Version, facts: SourceFacts, status: SourceStatus
) -> Iterator[SourceFault]:
    cited = {source.chunk: source for source in version.sources}
    for link in doubtful_links(version, facts):
        passage = facts.passages.by_chunk.get(link.chunk)
        is_cited = link.concept == version.original_concept
        source = cited.get(link.chunk) or (passage and passage.quoting(""))
        if source and link.chunk in status.unverified:
            name = status.concept_name if is_cited else link.concept_name
            yield SourceFault(source, FlagCause.LINK_UNVERIFIED, name, None, is_cited)


def _flags(version: Version, facts: SourceFacts, status: SourceStatus) -> tuple[SourceFlag, ...]:
    since = {flag.chunk: flag.since for flag in version.flags}
    all_faults = (*changed_quotes(version, facts), *_unverified(version, facts, status))
    by_chunk = map_reduce(all_faults, lambda fault: fault.source.chunk)
    return tuple(
        SourceFlag(
            chunk=chunk,
            document=first.source.document,
            cause=first.cause,
            reason=_reason(first, version, all_faults),
            since=since.get(chunk) or datetime.now(UTC),
            changes=tuple(dict.fromkeys(fault.change for fault in by_chunk[chunk] if fault.change)),
            concept_name=first.concept if first.cause is FlagCause.LINK_UNVERIFIED else None,
        )
        for chunk, (first, *_) in by_chunk.items()
    )


def _withdrawn_behind_options(
    source: Source, version: Version, faults: Sequence[SourceFault]
) -> str:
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


def _reason(fault: SourceFault, version: Version, faults: Sequence[SourceFault]) -> str:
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

"""From what is known of an item's sources to its concept and its flags."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptLink, TeachingLink
from journey_contracts.items import FlagCause, SourceFlag, Target
from journey_item_bank.versions import Footing, Version

_REASONS = {
    FlagCause.PASSAGE_CHANGED: "The cited passage ({place}) has been changed or removed.",
    FlagCause.DOCUMENT_WITHDRAWN: "The cited document ({place}) has been withdrawn.",
    FlagCause.LINK_UNVERIFIED: (
        'The cited passage ({place}) is no longer verified as teaching "{concept}".'
    ),
}


class KnownConcept(Model):
    id: UUID
    name: str
    merged_into: UUID | None = None


class Known(NamedTuple):
    """What has arrived so far about the chunks that a version relies on."""

    departed: Mapping[UUID, FlagCause]
    links: Mapping[UUID, Sequence[ConceptLink]]
    concepts: Mapping[UUID, KnownConcept]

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


def doubted(version: Version, known: Known) -> list[TeachingLink]:
    """The cited links that look unverified here. The copy may lag, so extract is asked too."""
    heard_of = [link for link in version.cited_links if link.chunk in known.links]
    return [link for link in heard_of if not ((now := known.successor(link)) and now.verified)]


def footing_of(version: Version, known: Known, confirmed: Sequence[UUID] = ()) -> Footing:
    """`confirmed` are the chunks whose links extract has just called unverified."""
    successors = filter(None, map(known.successor, version.cited_links))
    linked = next((link.concept for link in successors), version.original_concept)
    taught = [known.current(Target(concept=linked, name=version.concept_name))] if linked else []
    name = taught[0].name if taught else ""
    placed = version.placement
    chosen = known.merged(placed.concepts) if placed.concepts_by or not taught else taught
    said = {*version.unverified, *confirmed}
    unverified = tuple(link.chunk for link in doubted(version, known) if link.chunk in said)
    causes = dict.fromkeys(unverified, FlagCause.LINK_UNVERIFIED) | dict(known.departed)
    return Footing(
        linked_concept=linked,
        targets=tuple({target.concept: target for target in chosen}.values()),
        version_targets={
            number: known.merged(targets) for number, targets in placed.version_concepts.items()
        },
        concept_name=name,
        unverified=unverified,
        flags=_flags(version, causes, name),
    )


def _flags(
    version: Version, causes: Mapping[UUID, FlagCause], concept: str
) -> tuple[SourceFlag, ...]:
    since = {flag.chunk: flag.since for flag in version.flags}
    cited = {source.chunk: source for source in version.content.sources}
    return tuple(
        SourceFlag(
            chunk=chunk,
            document=source.document,
            cause=causes[chunk],
            reason=_REASONS[causes[chunk]].format(
                place=source.cited_in(source.document_title), concept=concept
            ),
            since=since.get(chunk) or datetime.now(UTC),
        )
        for chunk, source in cited.items()
        if chunk in causes
    )

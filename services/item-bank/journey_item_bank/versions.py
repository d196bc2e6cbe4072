"""A version of an item, and how it is told to other services and to the graph."""

from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.concepts import TeachingLink
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.items import ItemChanged, ItemContent, ItemStatus, SourceFlag
from journey_contracts.reviews import TaskDecided, Verdict


class Footing(Model):
    """What an item's sources make of it just now. All its versions share this."""

    linked_concept: UUID
    """Its concept before `merged_into` is followed."""
    concept: UUID
    concept_name: str
    unverified: tuple[UUID, ...]
    """The cited chunks of which extract itself has said that their link is not verified."""
    flags: tuple[SourceFlag, ...]


class Version(Footing):
    item: UUID
    version: int
    course: UUID
    original_concept: UUID
    run: UUID | None
    requested_by: str
    related: tuple[TeachingLink, ...]
    content: ItemContent
    provider: str
    edited_by: UUID | None
    revision: int
    standing: ItemStatus
    """Where the decisions on its own task have left it."""
    task_version: int
    sequence: int
    decided_by: UUID | None
    decided_at: datetime | None
    flag_task_version: int | None
    flag_decision: TaskDecided | None

    @property
    def task(self) -> UUID:
        return derived_id(self.item, self.version, "task")

    @property
    def flag_task(self) -> UUID:
        return derived_id(self.item, self.version, "flag task")

    @property
    def is_taken_out(self) -> bool:
        """Over its flags. That lasts until it is undone, or the version is approved afresh."""
        decision = self.flag_decision
        if self.standing is not ItemStatus.APPROVED or not decision or not self.decided_at:
            return False
        return decision.verdict is Verdict.REJECT and decision.decided_at > self.decided_at

    @property
    def status(self) -> ItemStatus:
        return ItemStatus.RETIRED if self.is_taken_out else self.standing

    @property
    def weighed_flags(self) -> tuple[SourceFlag, ...]:
        """Each with who has kept this version in use despite it."""
        decision = self.flag_decision
        if decision is None or decision.verdict is not Verdict.APPROVE:
            return self.flags
        kept = {"kept_by": decision.decided_by}
        return tuple(
            flag.model_copy(update=kept) if part_of(flag) in decision.parts else flag
            for flag in self.flags
        )

    @property
    def cited_links(self) -> list[TeachingLink]:
        """As they were when it was drafted."""
        return [
            TeachingLink(concept=self.original_concept, concept_name=self.concept_name, chunk=chunk)
            for chunk in dict.fromkeys(source.chunk for source in self.content.sources)
        ]

    @property
    def relies_on(self) -> list[TeachingLink]:
        """Its sources, and the links of those other concepts that this version still mentions."""
        mentioned = [link for link in self.related if self.content.mentions(link.concept_name)]
        return self.cited_links + mentioned


def part_of(flag: SourceFlag) -> str:
    """What a decision on a flag covers. One that clears and comes again is asked about again."""
    return f"{flag.chunk}@{flag.since.isoformat()}"


def change_of(version: Version) -> ItemChanged:
    derived = {"status": version.status, "flags": version.weighed_flags}
    return ItemChanged(**dict(version) | derived, item_version=version.version)


def patch_of(version: Version) -> Patch:
    name = f"{version.item}/{version.version}"
    item = Ref("AssessmentItem", name)
    course: dict[str, Property] = {"course": str(version.course)}
    facts = {"item": str(version.item), "version": version.version, "status": version.status.value}
    nodes = [Node(ref=item, properties=course | facts)]
    edges = [
        Edge(
            start=item,
            type="TARGETS",
            end=Ref("SubConcept", str(version.concept)),
            properties={"stated_by": version.requested_by},
        )
    ]
    for position, option in enumerate(version.content.options):
        ref = Ref("Option", f"{name}/{position}")
        marks = {"position": position, "correct": option.correct}
        nodes.append(Node(ref=ref, properties=course | marks))
        edges.append(Edge(start=item, type="HAS_OPTION", end=ref))
    for chunk in dict.fromkeys(source.chunk for source in version.content.sources):
        edges.append(Edge(start=item, type="SOURCED_FROM", end=Ref("ContentChunk", str(chunk))))
    if version.version > 1:
        before = Ref("AssessmentItem", f"{version.item}/{version.version - 1}")
        edges.append(Edge(start=item, type="SUPERSEDES", end=before))
    return Patch(aggregate=f"item/{name}", nodes=tuple(nodes), edges=tuple(edges))

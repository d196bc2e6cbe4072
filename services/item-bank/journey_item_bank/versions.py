"""A version of an item, and how it is told to review, to other services and to the graph."""

from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.concepts import TeachingLink
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.items import ItemChanged, ItemContent, ItemStatus
from journey_contracts.reviews import ITEM, Evidence, Excerpt, TaskStated

# Above every concept link, whose priority is its confidence.
_PRIORITY = 2


class Version(Model):
    item: UUID
    version: int
    course: UUID
    concept: UUID
    concept_name: str
    run: UUID | None
    requested_by: str
    related: tuple[TeachingLink, ...]
    content: ItemContent
    provider: str
    edited_by: UUID | None
    status: ItemStatus
    revision: int
    sequence: int
    decided_by: UUID | None
    decided_at: datetime | None

    @property
    def task(self) -> UUID:
        return derived_id(self.item, self.version, "task")

    @property
    def relies_on(self) -> list[TeachingLink]:
        """Its sources, and the links of those other concepts that this version still mentions."""
        own = [
            TeachingLink(concept=self.concept, concept_name=self.concept_name, chunk=source.chunk)
            for source in self.content.sources
        ]
        return own + [link for link in self.related if self.content.mentions(link.concept_name)]


def change_of(version: Version) -> ItemChanged:
    return ItemChanged(**dict(version), item_version=version.version)


def task_of(version: Version) -> TaskStated:
    content = version.content
    retired = version.status is ItemStatus.RETIRED
    return TaskStated(
        task=version.task,
        # The content never changes, so closing is the task's only change.
        version=2 if retired else 1,
        owner="item-bank",
        kind=ITEM,
        course=version.course,
        subject=version.item,
        parts=(str(version.version),),
        title=f"Question on {version.concept_name}",
        evidence=Evidence(
            summary=content.stem,
            provider=version.provider,
            excerpts=tuple(Excerpt(**dict(source)) for source in content.sources),
            options=content.options,
        ),
        priority=_PRIORITY,
        closed=retired,
    )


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

"""What the graph should hold for a chunk's links, and for a concept."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.concepts import ConceptType
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.reviews import Verdict
from journey_contracts.usmle import LABELS
from journey_extract.concepts.links import Link


def links_patch(chunk: UUID, links: Sequence[Link], threshold: float) -> Patch:
    start = Ref("ContentChunk", str(chunk))
    edges = []
    for link in links:
        end = Ref("SubConcept", str(link.concept))
        course: dict[str, Property] = {"course": str(link.course)}
        if link.confidence >= threshold and link.verdict is not Verdict.REJECT:
            proposed = {
                "provider": link.provider,
                "confidence": link.confidence,
                "coverage": link.coverage.value,
            }
            edges.append(Edge(start=start, type="TEACHES", end=end, properties=course | proposed))
        if link.verified and link.decided_at is not None:
            proof = {
                "verified_by": str(link.decided_by),
                "verified_at": link.decided_at.isoformat(),
            }
            edges.append(
                Edge(start=start, type="TEACHES_VERIFIED", end=end, properties=course | proof)
            )
    return Patch(aggregate=f"links/{chunk}", edges=tuple(edges))


def concept_patch(
    concept: UUID, best: Link | None, written_from: float, trusted_from: float
) -> Patch:
    """A concept is as its best link describes it, and is gone when it has none."""
    aggregate = f"concept/{concept}"
    if best is None:
        return Patch(aggregate=aggregate)
    ref = Ref("SubConcept", str(concept))
    node = Node(
        ref=ref,
        further_labels=() if best.type is ConceptType.OTHER else (best.type.value,),
        properties={"name": best.name},
    )
    # The weakest coordinate decides, because a heatmap cell needs them all.
    weakest = min((tag.confidence for tag in best.tags), default=0)
    edges = tuple(
        Edge(
            start=ref,
            type="MAPS_TO",
            end=Ref(LABELS[tag.axis], tag.code),
            properties={
                "provider": best.provider,
                "confidence": tag.confidence,
                "flagged": weakest < trusted_from,
            },
        )
        for tag in best.tags
        if weakest >= written_from
    )
    return Patch(aggregate=aggregate, nodes=(node,), edges=edges)

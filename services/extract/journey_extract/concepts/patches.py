"""What the graph should hold for a chunk's links and for a concept."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from journey_contracts.concepts import ConceptType
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.reviews import Verdict
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import ActiveRelation, PassageLink, group_links


def links_patch(
    chunk: UUID, links: Sequence[PassageLink], relations: Sequence[ActiveRelation], threshold: float
) -> Patch:
    edges: list[Edge] = []
    # A merge can leave a chunk with several links to one concept.
    for together in group_links(links, lambda link: link.concept).values():
        edges += _teaching_edges(together, threshold)
    surest = {
        (relation.start_concept, relation.type, relation.end_concept): relation
        for relation in sorted(relations, key=lambda relation: relation.confidence)
        if relation.confidence >= threshold and relation.start_concept != relation.end_concept
    }
    edges += [_relation_edge(surest[key]) for key in sorted(surest)]
    return Patch(aggregate=f"links/{chunk}", edges=tuple(edges))


def _teaching_edges(links: Sequence[PassageLink], threshold: float) -> Iterator[Edge]:
    start = Ref("ContentChunk", str(links[0].chunk))
    end = Ref("SubConcept", str(links[0].concept))
    course: dict[str, Property] = {"course": str(links[0].course)}
    proposed = next((link for link in links if link.verdict is not Verdict.REJECT), None)
    if proposed and proposed.confidence >= threshold:
        proof: dict[str, Property] = {"coverage": proposed.coverage.value}
        if proposed.stated_by:
            proof["stated_by"] = str(proposed.stated_by)
        else:
            proof |= {"provider": proposed.provider, "confidence": proposed.confidence}
        yield Edge(start=start, type="TEACHES", end=end, properties=course | proof)
    verified = next((link for link in links if link.verified), None)
    if verified and verified.decided_at:
        proof = {
            "verified_by": str(verified.decided_by),
            "verified_at": verified.decided_at.isoformat(),
        }
        yield Edge(start=start, type="TEACHES_VERIFIED", end=end, properties=course | proof)


def _relation_edge(relation: ActiveRelation) -> Edge:
    return Edge(
        start=Ref("SubConcept", str(relation.start_concept)),
        type=relation.type.value,
        end=Ref("SubConcept", str(relation.end_concept)),
        properties={
            "course": str(relation.course),
            "chunk": str(relation.chunk),
            "provider": relation.provider,
            "confidence": relation.confidence,
        },
    )


def concept_patch(concept: Concept, tags: Sequence[Edge]) -> Patch:
    aggregate = f"concept/{concept.id}"
    if concept.merged or not concept.live:
        return Patch(aggregate=aggregate)
    node = Node(
        ref=Ref("SubConcept", str(concept.id)),
        further_labels=() if concept.type is ConceptType.OTHER else (concept.type.value,),
        properties={"name": concept.name},
    )
    return Patch(aggregate=aggregate, nodes=(node,), edges=tuple(tags))

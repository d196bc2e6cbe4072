"""What the graph, and other services, should hold for a chunk's links and for a concept."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptLink, ConceptType
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.reviews import Verdict
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import Link, StandingRelation, grouped


def links_patch(
    chunk: UUID, links: Sequence[Link], relations: Sequence[StandingRelation], threshold: float
) -> Patch:
    edges: list[Edge] = []
    # A merge can leave a chunk with several links to one concept.
    for together in grouped(links, lambda link: link.concept).values():
        edges += _teaching_edges(together, threshold)
    surest = {
        (each.start_concept, each.type, each.end_concept): each
        for each in sorted(relations, key=lambda each: each.confidence)
        if each.confidence >= threshold and each.start_concept != each.end_concept
    }
    edges += [_relation_edge(surest[key]) for key in sorted(surest)]
    return Patch(aggregate=f"links/{chunk}", edges=tuple(edges))


def _teaching_edges(links: Sequence[Link], threshold: float) -> Iterator[Edge]:
    start, end = Ref("ContentChunk", str(links[0].chunk)), Ref("SubConcept", str(links[0].concept))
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


def _relation_edge(relation: StandingRelation) -> Edge:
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


def chunk_linked(chunk: UUID, links: Sequence[Link], threshold: float) -> ChunkLinked:
    standing = [link for link in links if link.stands(threshold)]
    by_concept = grouped(standing, lambda link: link.concept)
    return ChunkLinked(chunk=chunk, version=1, links=tuple(map(_concept_link, by_concept.values())))


def _concept_link(together: Sequence[Link]) -> ConceptLink:
    confirmed = next((link for link in together if link.verified), None)
    return ConceptLink(
        concept=together[0].concept,
        formerly=tuple(sorted({was for link in together for was in link.formerly})),
        confidence=together[0].confidence,
        verified=confirmed is not None,
        verified_by=confirmed.decided_by if confirmed else None,
        verified_at=confirmed.decided_at if confirmed else None,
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

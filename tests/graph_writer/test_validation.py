from uuid import uuid4

import pytest

from journey_contracts.base import PLATFORM
from journey_contracts.graph import Edge, Node, PatchIssued, Ref
from journey_graph_writer.validation import InvalidPatch, validate_patch

SCHOOL = uuid4()
CHUNK, CONCEPT = Ref("ContentChunk", "chunk"), Ref("SubConcept", "concept")
APPROVED = {"verified_by": "a person", "verified_at": "2026-01-01T00:00:00Z"}


def edge(kind, properties, owner="extract", start=CHUNK, end=CONCEPT):
    edges = [Edge(start=start, type=kind, end=end, properties=properties)]
    return PatchIssued(aggregate="a", owner=owner, version=1, edges=edges)


def node(ref, owner="extract", **more):
    return PatchIssued(aggregate="a", owner=owner, version=1, nodes=[Node(ref=ref, **more)])


@pytest.mark.parametrize(
    ("kind", "proof"),
    [
        ("TEACHES_VERIFIED", APPROVED),
        ("TEACHES", {"provider": "builtin", "confidence": 0.0}),
        ("TEACHES", {"stated_by": "a person"}),
    ],
)
def test_an_edge_passes_with_its_whole_proof_and_not_with_less(kind, proof):
    validate_patch(edge(kind, proof), SCHOOL)
    for name in proof:
        for lacking in ({k: v for k, v in proof.items() if k != name}, proof | {name: " "}):
            with pytest.raises(InvalidPatch, match=name):
                validate_patch(edge(kind, lacking), SCHOOL)


@pytest.mark.parametrize(
    ("patch", "institution", "reason"),
    [
        (edge("TEACHES_VERIFIED", APPROVED, "generation"), SCHOOL, "belongs to extract"),
        (edge("TEACHES_VERIFIED", APPROVED, start=CONCEPT, end=CHUNK), SCHOOL, "has no TEACHES_V"),
        (edge("X]->() DETACH DELETE a //", {}), SCHOOL, "the ontology has no"),
        (edge("MENTIONS", {"institution": "another"}), SCHOOL, "can't set"),
        (edge("MENTIONS", {"count": 2**64}), SCHOOL, "number"),
        (edge("MENTIONS", {}), PLATFORM, "must belong"),
        (node(CHUNK), SCHOOL, "belong to ingest"),
        (node(Ref("Aggregate", "x")), SCHOOL, "no label"),
        (node(CONCEPT, further_labels=["Student"]), SCHOOL, "can't also be"),
        (node(Ref("SubConcept", "x" * 9000)), SCHOOL, "id must have"),
        (node(Ref("EPA", "1"), "curriculum"), SCHOOL, "all schools share"),
        (node(CONCEPT), PLATFORM, "belong to one school"),
    ],
)
def test_a_patch_that_breaks_the_ontology_is_refused_with_the_reason(patch, institution, reason):
    with pytest.raises(InvalidPatch, match=reason):
        validate_patch(patch, institution)

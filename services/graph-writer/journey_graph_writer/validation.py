"""Whether a patch keeps to the ontology, and to what its owner may write."""

from collections.abc import Mapping
from math import isfinite
from uuid import UUID

from journey_contracts import ontology
from journey_contracts.base import PLATFORM
from journey_contracts.graph import Edge, Node, PatchIssued, Property, Ref
from journey_graph.layout import RESERVED
from journey_runtime import Hopeless

# Neo4j fails the whole transaction on an index key over 8 kB.
_LONGEST_ID = 500
_NO_PROOF = frozenset({"", "False", "True", "[]"})


class InvalidPatch(Hopeless):
    """The patch breaks the ontology, so no part of it is written."""


def validate_patch(patch: PatchIssued, institution: UUID) -> None:
    platform = institution == PLATFORM
    for node in patch.nodes:
        _check_node(node, patch.owner, platform)
    for edge in patch.edges:
        _check_edge(edge, patch.owner, platform)


def _check_node(node: Node, owner: str, platform: bool) -> None:
    label = node.ref.label
    rightful_owner = ontology.LABEL_OWNERS.get(label)
    if rightful_owner is None:
        raise InvalidPatch(f"the ontology has no label {label!r}")
    if rightful_owner != owner:
        raise InvalidPatch(f"{label} nodes belong to {rightful_owner}, not to {owner}")
    for further in node.further_labels:
        if further not in ontology.FURTHER_LABELS.get(label, ()):
            raise InvalidPatch(f"a {label} can't also be labelled {further!r}")
    if ontology.is_shared(*node.ref) != platform:
        whose = "belong to one school" if platform else "all schools share"
        raise InvalidPatch(f"{label} nodes are among those that {whose}")
    _check_id(node.ref)
    _check_properties(node.properties)


def _check_edge(edge: Edge, owner: str, platform: bool) -> None:
    start = edge.start
    end = edge.end
    rule = ontology.EDGES.get((start.label, edge.type, end.label))
    if rule is None:
        raise InvalidPatch(f"the ontology has no {edge.type} from {start.label} to {end.label}")
    rightful_owner, authority = rule
    if rightful_owner != owner:
        raise InvalidPatch(f"this {edge.type} edge belongs to {rightful_owner}, not to {owner}")
    if ontology.is_shared(*start) != platform:
        raise InvalidPatch(
            f"a {edge.type} edge must belong to whoever its {start.label} belongs to"
        )
    properties = edge.properties
    proofs = ontology.PROOF[authority]
    draft = [ontology.DRAFT_PROOF[edge.type]] if edge.type in ontology.DRAFT_PROOF else []
    for proof in (*proofs, *draft):
        if all(str(properties.get(name, "")).strip() not in _NO_PROOF for name in proof):
            break
    else:
        needed = ", or ".join(" and ".join(proof) for proof in proofs)
        raise InvalidPatch(f"{edge.type} is {authority} and needs {needed}")
    _check_id(start)
    _check_id(end)
    _check_properties(properties)


def _check_id(ref: Ref) -> None:
    if not 0 < len(ref.id) <= _LONGEST_ID:
        raise InvalidPatch(f"a {ref.label}'s id must have 1 to {_LONGEST_ID} characters")


def _check_properties(properties: Mapping[str, Property]) -> None:
    for name, value in properties.items():
        if name in RESERVED or not name.isidentifier():
            raise InvalidPatch(f"a patch can't set the property {name!r}")
        if (type(value) is float and not isfinite(value)) or (
            type(value) is int and abs(value) >= 2**63
        ):
            raise InvalidPatch(f"the property {name} holds a number that Neo4j can't")

"""What the graph, and the review queue, should hold for groups, domains and edges."""

import re
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import BUILTIN, derived_id
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.reviews import CONCEPT_GROUP, Evidence, TaskStated
from journey_extract.concept_structure.related_concepts import Kinship
from journey_extract.concept_structure.store import JudgedGroup
from journey_extract.concept_structure.teaching_order import ConceptEdge, EdgeKind
from journey_terminology.names import fold

# After the links and tags, which questions depend on.
_PRIORITY = 0.3
_FILE_NAME = re.compile(r"\S\.[A-Za-z][A-Za-z0-9]{1,7}$")


def edges_patch(concept: UUID, edges: Sequence[ConceptEdge]) -> Patch:
    return Patch(aggregate=f"ties/{concept}", edges=tuple(map(_edge, edges)))


def _edge(edge: ConceptEdge) -> Edge:
    proof: dict[str, Property]
    if edge.type == EdgeKind.RELATED_TO:
        proof = {"reason": edge.reason, "source": Kinship(edge.reason).source}
    elif edge.confidence is None:
        proof = {"stated_by": str(edge.stated_by)}
    else:
        proof = {"provider": BUILTIN, "confidence": edge.confidence}
    label = "Concept" if edge.type == EdgeKind.HAS_SUBCONCEPT else "SubConcept"
    end = Ref("SubConcept", str(edge.concept))
    return Edge(start=Ref(label, str(edge.start)), type=edge.type, end=end, properties=proof)


def group_patch(group: JudgedGroup) -> Patch:
    aggregate = f"group/{group.id}"
    ref = Ref("Concept", str(group.id))
    if not group.size:
        return Patch(aggregate=aggregate)
    node = Node(ref=ref, properties={"name": group.name, "course": str(group.course)})
    if group.domain is None or group.verified_at is None:
        return Patch(aggregate=aggregate, nodes=(node,))
    proof: dict[str, Property] = {
        "verified_by": str(group.verified_by),
        "verified_at": group.verified_at.isoformat(),
    }
    edge = Edge(start=_domain(group.domain), type="HAS_CONCEPT", end=ref, properties=proof)
    return Patch(aggregate=aggregate, nodes=(node,), edges=(edge,))


def domain_patch(name: str, used: bool) -> Patch:
    node = Node(ref=_domain(name), properties={"name": name})
    return Patch(aggregate=f"domain/{node.ref.id}", nodes=(node,) if used else ())


def _domain(name: str) -> Ref:
    return Ref("Domain", str(derived_id("domain", fold(name))))


def group_tasks(groups: Sequence[JudgedGroup]) -> list[TaskStated]:
    return [
        TaskStated(
            task=derived_id(group.id, CONCEPT_GROUP),
            version=1,
            owner="extract",
            kind=CONCEPT_GROUP,
            course=group.course,
            subject=group.id,
            parts=(group.proposed_domain,),
            title=f'Is "{group.name}" part of {group.proposed_domain}?',
            evidence=Evidence(
                summary=f"{group.agreement:.0%} of its {group.size} concepts are in that system.",
                provider=BUILTIN,
                confidence=group.agreement,
            ),
            priority=_PRIORITY,
        )
        for group in groups
        if group.size and group.proposed_domain and _is_asked_about(group)
    ]


def _is_asked_about(group: JudgedGroup) -> bool:
    """A file's name is no subject. An approval keeps its task, so that it can be undone."""
    return not group.is_stated and (group.domain is not None or not _FILE_NAME.search(group.name))

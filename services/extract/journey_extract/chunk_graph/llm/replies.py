"""What Claude replies, and the checks that decide what is sent back for repair."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from journey_contracts.base import Model
from journey_extract.chunk_graph.llm.digests import NumberedNode
from journey_extract.chunk_graph.schemas import DIFFICULTIES, EdgeType, Link
from journey_extract.reading.llm.replies import one_of

_JUDGED_TYPES = [kind.value for kind in EdgeType if kind is not EdgeType.MENTIONS]
# For PREREQUISITE this is what rules out a cycle, within a slice and across slices.
_IN_READING_ORDER = (EdgeType.PREREQUISITE, EdgeType.HINT_FORWARD, EdgeType.REFER_BACK)
_PASSAGES = ("earlier", "passage")


class Rating(Model):
    passage: int
    difficulty: int


class ProposedEdge(Model):
    source: int
    target: int
    type: str = one_of(_JUDGED_TYPES)
    weight: float


class ChunkGraphReply(Model):
    difficulties: tuple[Rating, ...]
    edges: tuple[ProposedEdge, ...]


@dataclass
class CheckedReply:
    """The sound parts of a reply, with ids in place of numbers, and what is wrong with the rest."""

    difficulties: dict[str, int] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def check(reply: ChunkGraphReply, numbered: Mapping[int, NumberedNode], model: str) -> CheckedReply:
    checked = CheckedReply()
    ratings = {rating.passage: rating.difficulty for rating in reply.difficulties}
    for number, node in numbered.items():
        if node.kind != "passage":
            continue
        if ratings.get(number) in DIFFICULTIES:
            checked.difficulties[node.id] = ratings[number]
        else:
            checked.faults.append(f"Passage {number} needs a difficulty from 1 to 5.")
    for edge in reply.edges:
        if fault := _fault(edge, numbered):
            kind = edge.type[:30]
            checked.faults.append(f"Edge {edge.source} {kind} {edge.target}: {fault}.")
            continue
        checked.links.append(
            Link(
                source=numbered[edge.source].id,
                target=numbered[edge.target].id,
                type=EdgeType(edge.type),
                weight=edge.weight,
                provider=model,
            )
        )
    return checked


def _fault(edge: ProposedEdge, numbered: Mapping[int, NumberedNode]) -> str | None:
    if edge.type not in _JUDGED_TYPES:
        return f"the type must be one of {', '.join(_JUDGED_TYPES)}"
    if not 0 <= edge.weight <= 1:
        return "the weight must be from 0 to 1"
    if edge.source not in numbered or edge.target not in numbered:
        return "an end is not a number from the message"
    source = numbered[edge.source].kind
    target = numbered[edge.target].kind
    if edge.type == EdgeType.TESTS and source != "exercise":
        return "the source must be an exercise"
    if edge.type != EdgeType.TESTS and source not in _PASSAGES:
        return "the source must be a passage"
    if target == "exercise" or edge.source == edge.target:
        return "the target must be another passage or a concept"
    if source == "earlier" and target != "passage":
        return "one end must be among `passages` or `exercises`"
    if edge.type in _IN_READING_ORDER and target in _PASSAGES and edge.source > edge.target:
        return "the source must come before the target"
    return None

from typing import Any

from journey_contracts.base import PLATFORM
from journey_contracts.graph import Property, Ref
from journey_contracts.ontology import SHARED_LABELS
from journey_contracts.roles import Role
from journey_contracts.traversals import READABLE, TraversalStart, TraversalStep
from journey_graph.connection import Graph, TimedOut
from journey_graph.layout import RESERVED, node_uid
from journey_insights.traversal.schemas import ReachedEdge, ReachedNode, Subgraph
from journey_runtime import Problem
from journey_runtime.auth.tokens import Caller

_SECONDS = 5

_FOR_ANYONE = SHARED_LABELS | {"Course", "ILO", "ProgramOutcome", "SubConcept"}

# $courses is null for an admin. What has no course is the whole school's.
_IS_VISIBLE = """
    node.id IS NOT NULL AND node.institution IN $institutions
    AND split(node.uid, '/')[1] IN $labels AND ($courses IS NULL OR CASE
        WHEN node:Course THEN node.id IN $courses
        WHEN node:SubConcept THEN EXISTS {
            ()-[link:TEACHES_VERIFIED|TEACHES]->(node)
            WHERE link.course IN $courses AND type(link) IN $teaching }
        ELSE node.course IS NULL OR node.course IN $courses END)
"""
_STARTS = f"""
    UNWIND $prefixes AS prefix
    MATCH (node:Node) USING INDEX node:Node(uid)
    WHERE node.uid STARTS WITH prefix AND ($id IS NULL OR node.uid = prefix)
      AND ($name IS NULL OR toLower($name) IN [toLower(node.name), toLower(node.code)])
      AND {_IS_VISIBLE}
    RETURN properties(node) LIMIT $most
"""
_HOP = f"""
    UNWIND $uids AS uid MATCH (near:Node {{uid: uid}})%s(node)
    WHERE edge.institution IN $institutions
      AND ($courses IS NULL OR edge.course IS NULL OR edge.course IN $courses) AND {_IS_VISIBLE}
    RETURN properties(node), startNode(edge).uid, endNode(edge).uid, properties(edge) LIMIT $most
"""
# The type is written in, once it has been found in the ontology.
_PATTERNS = {"out": "-[edge:%s]->", "in": "<-[edge:%s]-", "both": "-[edge:%s]-"}


class GraphWalk:
    def __init__(self, graph: Graph, caller: Caller, limit: int) -> None:
        self._limit = limit
        self._graph = graph
        self._school = caller.institution
        self._is_staff = caller.role in (Role.ADMIN, Role.FACULTY)
        self.labels = READABLE if self._is_staff else _FOR_ANYONE
        visible = caller.visible_courses
        self._rights = {
            "institutions": [str(self._school), str(PLATFORM)],
            "courses": None if visible is None else list(map(str, visible)),
            "teaching": ["TEACHES_VERIFIED", *(["TEACHES"] if self._is_staff else [])],
        }
        self._nodes: dict[str, ReachedNode] = {}
        self._edges: dict[tuple[str, str, str], ReachedEdge] = {}
        self._truncated = False

    async def begin(self, start: TraversalStart) -> set[str]:
        prefixes = [f"{institution}/{start.label}/" for institution in (self._school, PLATFORM)]
        if start.id is not None:
            prefixes = [node_uid(self._school, Ref(start.label, start.id))]
        wanted = {"prefixes": prefixes, "id": start.id, "name": start.name}
        rows = await self._rows(_STARTS, start.label, self._limit, **wanted)
        return {node["uid"] for (node,) in rows if self._take(node, 0)}

    async def hop(self, uids: set[str], step: TraversalStep, hops: int) -> set[str]:
        query = _HOP % (_PATTERNS[step.direction] % step.edge)
        reached = set()
        rows = await self._rows(query, step.label, 4 * self._limit, uids=sorted(uids))
        for node, start, end, properties in rows:
            if self._take(node, hops):
                reached.add(node["uid"])
                self._edges[start, step.edge, end] = ReachedEdge(
                    start=start.partition("/")[2],
                    type=step.edge,
                    end=end.partition("/")[2],
                    properties=_shown(properties) if self._is_staff else {},
                )
        return reached

    def subgraph(self) -> Subgraph:
        return Subgraph(
            nodes=[*self._nodes.values()], edges=[*self._edges.values()], truncated=self._truncated
        )

    async def _rows(self, query: str, label: str | None, most: int, **given: Any) -> list[Any]:
        given |= self._rights | {"labels": [label] if label else [*self.labels], "most": most + 1}
        try:
            rows = await self._graph.rows(query, _SECONDS, **given)
        except TimedOut:
            detail = f"A step took over {_SECONDS} seconds. Start from fewer nodes, or try again."
            raise Problem(422, "too-broad", detail) from None
        self._truncated |= len(rows) > most
        return rows[:most]

    def _take(self, node: dict[str, Any], hops: int) -> bool:
        if (uid := node["uid"]) not in self._nodes:
            if len(self._nodes) == self._limit:
                self._truncated = True
                return False
            self._nodes[uid] = ReachedNode(
                label=uid.split("/")[1], id=node["id"], hops=hops, properties=_shown(node)
            )
        return True


def _shown(properties: dict[str, Property]) -> dict[str, Property]:
    return {name: value for name, value in properties.items() if name not in RESERVED}

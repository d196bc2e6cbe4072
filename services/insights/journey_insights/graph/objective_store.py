"""Each objective's place in the teaching, which the views by lecture read."""

from typing import NamedTuple

from journey_insights.graph.store import NodeKind


class ObjectivePlace(NamedTuple):
    id: str
    session: str | None
    concepts: list[str]


OBJECTIVE_PLACES = NodeKind(
    "SLO",
    "curriculum",
    ObjectivePlace,
    """node.id, head([(session)-[:HAS_SLO]->(node) | right(session.uid, 36)]),
    [(node)-[:ADDRESSED_BY]->(concept) | right(concept.uid, 36)]""",
)

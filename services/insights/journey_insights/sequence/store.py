from collections.abc import Collection
from uuid import UUID

from journey_contracts.graph import Ref
from journey_graph.connection import Graph
from journey_graph.layout import node_uid
from journey_insights.sequence.timelines import ConceptPassages


async def passages_of(
    graph: Graph, school: UUID, concepts: Collection[str]
) -> dict[str, ConceptPassages]:
    # As one row, since the driver takes longer over a row than Neo4j does.
    query = """
        UNWIND $uids AS uid MATCH (concept:Node {uid: uid})
        RETURN collect([right(uid, 36),
            [(chunk)-[link:TEACHES_VERIFIED]->(concept)
             | [link.course, [(chunk)-[:FROM_SESSION]->(session) | right(session.uid, 36)]]],
            [(slo:SLO)-[:ADDRESSED_BY]->(concept) | slo.offering]])
    """
    uids = [node_uid(school, Ref("SubConcept", concept)) for concept in concepts]
    ((rows,),) = await graph.rows(query, uids=uids)
    return {key: ConceptPassages(*passages) for key, *passages in rows}

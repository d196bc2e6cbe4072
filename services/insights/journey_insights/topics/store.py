"""What the graph says of a topic's passages, and the searches that reports wait for."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.graph import Ref
from journey_contracts.topics import FoundTopic, TopicSearchAnswered, TopicSearchRequested
from journey_graph.connection import Graph
from journey_graph.layout import node_uid
from journey_runtime import Work
from journey_runtime.jobs.stalls import Stall
from journey_runtime.postgres import fetch_all, fetch_column


class PassageLinks(NamedTuple):
    position: int = 0
    sessions: Sequence[str] = ()
    """In any term."""
    concepts: Sequence[str] = ()
    """Those that it teaches, confirmed or not."""
    items: Sequence[str] = ()
    """The versions that cite it."""
    is_of_syllabus: bool = False


async def links_of(graph: Graph, school: UUID, chunks: Sequence[UUID]) -> dict[UUID, PassageLinks]:
    """A passage that has not reached the graph has none."""
    query = """
        UNWIND $uids AS uid MATCH (chunk:Node {uid: uid})
        RETURN collect([right(uid, 36), coalesce(chunk.position, 0),
            [(chunk)-[:FROM_SESSION]->(session) | right(session.uid, 36)],
            [(chunk)-[:TEACHES|TEACHES_VERIFIED]->(concept) | right(concept.uid, 36)],
            [(item)-[:SOURCED_FROM]->(chunk) | item.id],
            EXISTS { (chunk)-[:EXTRACTED_FROM]->(:Syllabus) }])
    """
    uids = [node_uid(school, Ref("ContentChunk", str(chunk))) for chunk in chunks]
    ((rows,),) = await graph.rows(query, uids=uids)
    read = {UUID(key): PassageLinks(*links) for key, *links in rows}
    return dict.fromkeys(chunks, PassageLinks()) | read


async def request_searches(
    work: Work, report: UUID, topics: Sequence[str], courses: Collection[str]
) -> None:
    query = """
        INSERT INTO topic_searches (report, position, query, courses)
        SELECT $1, position, topic, $3
        FROM unnest($2::text[]) WITH ORDINALITY AS chosen (topic, position)
    """
    await work.db.execute(query, report, topics, list(courses))
    await _request(work, [report])


async def _request(work: Work, reports: Sequence[UUID]) -> None:
    query = "SELECT * FROM topic_searches WHERE report = ANY($1) AND found IS NULL"
    for request in await fetch_all(work.db, TopicSearchRequested, query, reports):
        work.publish(request)


def is_searching_sql(column: str) -> str:
    return f"EXISTS (SELECT FROM topic_searches WHERE report = {column} AND found IS NULL)"


async def save_answer(work: Work, answer: TopicSearchAnswered) -> bool:
    """Whether it was the last that its report waited for."""
    await work.lock(f"topic-searches/{answer.report}")
    query = """
        UPDATE topic_searches SET found = $3 WHERE report = $1 AND position = $2 AND found IS NULL
        RETURNING true
    """
    if not await work.db.fetchval(query, answer.report, answer.position, answer.found):
        return False
    return not await work.db.fetchval(f"SELECT {is_searching_sql('$1')}", answer.report)


async def answers(work: Work, report: UUID) -> list[FoundTopic]:
    query = "SELECT found FROM topic_searches WHERE report = $1 ORDER BY position"
    stored = await fetch_column(work.db, query, report)
    return [FoundTopic.model_validate(found) for found in stored]


async def forget(work: Work, report: UUID) -> None:
    await work.db.execute("DELETE FROM topic_searches WHERE report = $1", report)


UNANSWERED_TOPICS = Stall(
    "topic search",
    """
    SELECT DISTINCT report AS id FROM topic_searches
    WHERE found IS NULL AND requested_at < now() - $1::interval
    """,
    _request,
)

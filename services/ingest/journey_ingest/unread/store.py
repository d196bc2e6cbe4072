from collections.abc import Sequence
from uuid import UUID

from journey_contracts.calls.topic_teaching import UnreadDocuments
from journey_runtime import Work


async def unread_in(work: Work, courses: Sequence[UUID]) -> UnreadDocuments:
    """Once embed is at work on a document, it says for itself how far it has come."""
    query = """
        SELECT title, bool_or(state = 'failed') IS TRUE AS has_failed FROM documents
        LEFT JOIN reports ON document = documents.id AND reports.version = documents.version
                         AND stage IN ('ingest', 'embed')
        WHERE course = ANY($1) AND NOT withdrawn
        GROUP BY documents.id HAVING bool_or(stage = 'embed' AND state <> 'failed') IS NOT TRUE
        ORDER BY title
    """
    rows = await work.db.fetch(query, courses)
    return UnreadDocuments(
        waiting=tuple(title for title, has_failed in rows if not has_failed),
        failed=tuple(title for title, has_failed in rows if has_failed),
    )

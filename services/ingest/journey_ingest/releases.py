"""What students may read: the documents that are released to them, without speaker notes."""

from uuid import UUID

from journey_contracts.practice import Released, ReleasedPassagesRequest
from journey_contracts.released_passages import ReleasedPassage
from journey_ingest import store
from journey_ingest.parsing.parsed import NOTES_LABEL
from journey_ingest.released_passages import publish_released_passages
from journey_ingest.routes import visible_document
from journey_ingest.uploads import audited
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    ConditionalRequestContext,
    Context,
    Routes,
)
from journey_runtime.http.rules import services
from journey_runtime.postgres import fetch_all

routes = Routes("documents")

# Long notes run on into the slide's further chunks, which then have no label of their own.
_READABLE = """
    SELECT chunks.id AS chunk, document, title AS document_title, heading, page, slide,
           transcribed_by, rtrim(split_part(text, $2, 1), E' \\n') AS text
    FROM chunks JOIN documents ON documents.id = document
    WHERE course = ANY($1) AND released AND NOT withdrawn AND (slide IS NULL OR NOT EXISTS (
        SELECT FROM chunks AS earlier
        WHERE (earlier.document, earlier.slide) = (chunks.document, chunks.slide)
          AND earlier.position < chunks.position AND strpos(earlier.text, $2) > 0))
"""


@routes.put("/v1/documents/{document}/release", STAFF, status=204)
async def release_document(document: UUID, ctx: ConditionalContext) -> None:
    """Lets the course's students see its passages, in this version and later ones."""
    await _set(ctx, document, True)


@routes.delete("/v1/documents/{document}/release", STAFF, status=204)
async def withhold_document(document: UUID, ctx: ConditionalContext) -> None:
    await _set(ctx, document, False)


async def _set(ctx: ConditionalRequestContext, document: UUID, released: bool) -> None:
    async with ctx.work() as work:
        await store.lock_documents(work)
        stored = await visible_document(work, ctx, document)
        ctx.require_unchanged(stored.etag)
        await work.db.execute(
            "UPDATE documents SET released = $2 WHERE id = $1", document, released
        )
        if stored.released != released:
            action = "document.released" if released else "document.withheld"
            work.publish(audited(stored, action))
            await publish_released_passages(work, await store.existing(work, document))


@routes.post("/internal/passages/released", services("exams", "mastery"))
async def find_released(asked: ReleasedPassagesRequest, ctx: Context) -> Released:
    passages = f"""
        SELECT * FROM ({_READABLE}) AS readable WHERE chunk = ANY($3) AND text <> ''
        ORDER BY array_position($3, chunk)
    """
    quotes = f"""
        SELECT ARRAY(SELECT quote FROM unnest($3::text[]) AS quote WHERE EXISTS (
            SELECT FROM ({_READABLE}) AS readable WHERE strpos(text, quote) > 0))
    """
    within = asked.courses, NOTES_LABEL
    async with ctx.work() as work:
        return Released(
            passages=tuple(
                await fetch_all(work.db, ReleasedPassage, passages, *within, asked.chunks)
            ),
            quotes=await work.db.fetchval(quotes, *within, asked.quotes),
        )

from uuid import UUID

from journey_ingest.documents import store
from journey_ingest.documents.routes import visible_document
from journey_ingest.documents.uploads import audit
from journey_ingest.releases.passages import publish_released_passages
from journey_runtime.http import STAFF, ConditionalContext, ConditionalRequestContext, Routes

routes = Routes("documents")


@routes.put("/v1/documents/{document}/release", STAFF, status=204)
async def release_document(document: UUID, ctx: ConditionalContext) -> None:
    """Lets the course's students see its passages, in this version and later ones."""
    await _set_released(ctx, document, True)


@routes.delete("/v1/documents/{document}/release", STAFF, status=204)
async def withhold_document(document: UUID, ctx: ConditionalContext) -> None:
    await _set_released(ctx, document, False)


async def _set_released(ctx: ConditionalRequestContext, document: UUID, released: bool) -> None:
    async with ctx.work() as work:
        await store.lock_documents(work)
        stored = await visible_document(work, ctx, document)
        ctx.require_unchanged(stored.etag)
        if stored.released != released:
            await store.set_released(work, document, released)
            audit(work, "released" if released else "withheld", stored)
            await publish_released_passages(work, await store.get_document(work, document))

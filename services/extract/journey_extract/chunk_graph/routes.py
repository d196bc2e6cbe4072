import asyncio
from uuid import UUID

from journey_contracts.documents import DocumentKind
from journey_extract.chunk_graph import store
from journey_extract.chunk_graph.export import concept_nodes, exported
from journey_extract.chunk_graph.schemas import ChunkGraph
from journey_extract.chunk_graph.stored_graph import ConceptResolver
from journey_extract.concepts import concept_store
from journey_extract.concepts.link_store import links_of_document, lock_register
from journey_extract.deps import Deps
from journey_extract.reading import store as documents
from journey_runtime import Problem, not_found
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("chunk_graph")


@routes.get("/v1/documents/{document}/chunk-graph", STAFF)
async def get_chunk_graph(document: UUID, ctx: Context[Deps]) -> ChunkGraph:
    """A textbook's passages, exercises and concepts, with the document's id as their slug."""
    async with ctx.work() as work:
        # Without the lock, a new version or a merge could land between two of these reads.
        await lock_register(work)
        textbook = await documents.document(work, document)
        if textbook is None or not ctx.caller.may_see(textbook.course):
            raise not_found("document")
        if textbook.kind is not DocumentKind.TEXTBOOK:
            detail = "Only a document of the kind textbook has a chunk graph."
            raise Problem(404, "not-a-textbook", detail)
        chunks = await documents.chunks_of(work, document)
        if not chunks:
            raise not_found("document")
        origin = await store.origin_of(work, document)
        if origin is None or origin.version != textbook.version:
            raise Problem(409, "not-ready", "The chunk graph is made once the document is ready.")
        passages = await store.passages_of(work, document)
        links = await links_of_document(work, document)
        register = await concept_store.concepts(work, {link.concept for link in links})
        resolver = ConceptResolver(links, work.deps.settings.teaches_threshold)
    concepts = concept_nodes(links, register)
    patch = await asyncio.to_thread(exported, str(document), chunks, passages, resolver, concepts)
    return ChunkGraph(chunk_graph_patch=patch, provider=origin.provider, warnings=origin.warnings)

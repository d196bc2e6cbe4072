"""Makes a textbook's chunk graph, and keeps Neo4j in step with it and with the register."""

import asyncio
from collections.abc import Sequence
from functools import partial
from uuid import UUID

from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.graph import Patch
from journey_extract.chunk_graph import store
from journey_extract.chunk_graph.assembly import assemble
from journey_extract.chunk_graph.patches import passage_patch, removed_passage_patch
from journey_extract.chunk_graph.stored_graph import (
    ConceptResolver,
    StoredPassage,
    dictionaries,
    stored_passages,
)
from journey_extract.chunk_graph.textbook.book import Book, Slice
from journey_extract.concepts.link_store import links_of_document
from journey_extract.concepts.links import PassageLink
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange, FeatureHooks, Findings
from journey_extract.reading import store as documents
from journey_extract.reading.store import CopiedDocument
from journey_llm.metering import MeteredLlm
from journey_runtime import JobRun, Work


async def _read(run: JobRun[Deps], document: CopiedDocument, chunks: Sequence[Chunk]) -> Findings:
    if document.kind is not DocumentKind.TEXTBOOK or not chunks:
        return Findings(partial(_keep_only, document.id, ()))
    threshold = run.deps.settings.teaches_threshold
    async with run.work() as work:
        links = await links_of_document(work, document.id)
    taught, doubtful = await asyncio.to_thread(dictionaries, links, threshold)
    book = await asyncio.to_thread(Book, Slice(str(document.id), 0, chunks), taught)
    metered = partial(MeteredLlm, run=run, subject=document.subject)
    judgement = await run.deps.chunk_graph_judge.judge(book, metered, lambda done, total: None)
    graph = await asyncio.to_thread(assemble, book, judgement)
    passages = await asyncio.to_thread(stored_passages, book, graph, doubtful)

    async def save(work: Work[Deps]) -> None:
        await _keep_only(document.id, [passage.chunk for passage in passages], work)
        await store.save(work, document, graph, passages)
        await _project(work, document, passages, await links_of_document(work, document.id))

    return Findings(save, graph.warnings)


async def _keep_only(document: UUID, chunks: Sequence[UUID], work: Work) -> None:
    for chunk in await store.keep_only(work, document, chunks):
        work.project(removed_passage_patch(chunk))


async def _follow(work: Work[Deps], change: ConceptChange) -> None:
    for document_id in sorted(change.documents):
        document = await documents.document(work, document_id)
        if document is None or document.kind is not DocumentKind.TEXTBOOK:
            continue
        links = await links_of_document(work, document.id)
        moved = [
            link.proposed
            for link in links
            if not change.concepts.isdisjoint((link.proposed, link.concept, *link.formerly))
        ]
        passages = await store.passages_of(work, document.id, moved if change.concepts else None)
        await _project(work, document, passages, links)


async def _project(
    work: Work[Deps],
    document: CopiedDocument,
    passages: Sequence[StoredPassage],
    links: Sequence[PassageLink],
) -> None:
    threshold = work.deps.settings.teaches_threshold

    def wanted() -> list[Patch]:
        resolver = ConceptResolver(links, threshold)
        return [passage_patch(passage, resolver, document.course) for passage in passages]

    await work.project_changed(await asyncio.to_thread(wanted))


feature = FeatureHooks(read=_read, follow=_follow)

"""Keeps the copies, and restates each item whose sources they change."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from journey_contracts.calls.extract import CHECK_LINKS, LinkCheckReply, LinkCheckRequest
from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_item_bank import bank, store
from journey_item_bank.bank import CheckSources
from journey_item_bank.sources import copies
from journey_item_bank.sources.footing import doubted
from journey_runtime import JobRun, Work
from journey_runtime.read_models import BatchStatus, register_batch


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await store.lock_bank(work)
    await copies.save_chunks(work, batch)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchStatus.PARTIAL:
        # Quoted words may have moved to a chunk of a later batch.
        return
    if arrival is BatchStatus.COMPLETE:
        await copies.save_document(work, batch)
    else:
        await copies.name_document(work, batch)
    citing = await copies.items_citing(work, document=batch.document)
    # What a withdrawn document taught may be in this one.
    orphaned = await copies.items_without_document(work, batch.course)
    await _follow_and_check(work, {*citing, *orphaned})


async def on_chunks_linked(linked: list[ChunkLinked], work: Work) -> None:
    await store.lock_bank(work)
    await copies.save_links(work, linked)
    chunks = {change.chunk for change in linked}
    await _follow_and_check(work, await copies.items_citing(work, chunks=chunks))


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.lock_bank(work)
    await copies.save_concepts(work, changes)
    for item in await copies.items_on(work, {change.concept for change in changes}):
        await _restate(work, item)


async def check_sources(job: CheckSources, run: JobRun) -> None:
    async with run.work() as work:
        versions = await store.versions_of(work, job.item)
        known = await copies.known_of(work, *versions)
        unheard_of = await copies.unheard_of(work, job.item)
    course = versions[0].course
    doubts = {known.as_now(link) for version in versions for link in doubted(version, known)}
    check = LinkCheckReply(unverified=(), document_versions={})
    if doubts or unheard_of:
        check = await run.call(CHECK_LINKS, LinkCheckRequest(course=course, links=tuple(doubts)))
    latest = check.document_versions

    async with run.finish() as work:
        await store.lock_bank(work)
        for chunk, document in unheard_of.items():
            # It was drafted before this version was the latest, so it is in there or has left.
            if document in latest:
                await copies.expect_chunk(work, chunk, document, latest[document])
        for other in await copies.items_citing(work, chunks=unheard_of):
            await _restate(work, other)
        # A link may only have moved with its words. The document's next version will tell.
        held = await copies.document_versions(work, latest)
        unsettled = {
            passage.chunk
            for passage in known.passages.by_chunk.values()
            if held.get(passage.document, 0) < latest.get(passage.document, 0)
        }
        confirmed = [link.chunk for link in check.unverified if link.chunk not in unsettled]
        await _restate(work, job.item, confirmed)


async def _follow_and_check(work: Work, items: Iterable[UUID]) -> None:
    for item in items:
        await _restate(work, item)
        await bank.check_if_in_doubt(work, await store.versions_of(work, item))


async def _restate(work: Work, item: UUID, confirmed: Sequence[UUID] = ()) -> None:
    await bank.change(work, await store.versions_of(work, item), confirmed)

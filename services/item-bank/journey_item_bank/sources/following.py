"""Keeps the copies, and restates each item whose sources they change."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged, LinkCheck, TeachingLink
from journey_contracts.documents import DocumentChunked
from journey_item_bank import bank, store
from journey_item_bank.sources import copies
from journey_item_bank.sources.footing import doubted
from journey_item_bank.versions import Version
from journey_runtime.copies import Arrival, admit
from journey_runtime.jobs import JobRun
from journey_runtime.work import Job, Work


class CheckSources(Job):
    """Where the copies can't tell a change from an event that is late, their owners are asked."""

    item: UUID


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await store.lock_bank(work)
    # A stale batch counts too: it may be the only word of a chunk that has since left.
    await copies.expect_chunks(work, [chunk.id for chunk in batch.chunks], batch.version + 1)
    arrival = await admit(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is Arrival.COMPLETE:
        await copies.save_document(work, batch)
    await _follow(work, await copies.items_citing(work, document=batch.document))


async def on_chunks_linked(linked: list[ChunkLinked], work: Work) -> None:
    await store.lock_bank(work)
    await copies.save_links(work, linked)
    for item in await copies.items_citing(work, chunks={each.chunk for each in linked}):
        await check_if_in_doubt(work, await _restate(work, item))


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.lock_bank(work)
    await copies.save_concepts(work, changes)
    await _follow(work, await copies.items_on(work, {each.concept for each in changes}))


async def check_if_in_doubt(work: Work, version: Version) -> None:
    doubts = {link.chunk for link in doubted(version, await copies.known_of(work, version))}
    if doubts - set(version.unverified) or await copies.unheard_of(work, version.item):
        work.queue(CheckSources(item=version.item))


async def check_sources(job: CheckSources, run: JobRun) -> None:
    async with run.work() as work:
        version = (await store.versions_of(work, job.item))[-1]
        known = await copies.known_of(work, version)
        unheard_of = await copies.unheard_of(work, job.item)
    latest = await _document_versions(run, version.course) if unheard_of else {}
    doubts = [known.as_now(link) for link in doubted(version, known)]
    unverified = await unverified_among(run, version.course, doubts) if doubts else ()

    async with run.finish() as work:
        await store.lock_bank(work)
        for chunk, document in unheard_of.items():
            # It was drafted before this version was the latest, so it is in there or has left.
            if document in latest:
                await copies.expect_chunks(work, [chunk], latest[document])
        for other in await copies.items_citing(work, chunks=unheard_of):
            await _restate(work, other)
        await _restate(work, job.item, [link.chunk for link in unverified])


async def unverified_among(
    run: JobRun, course: UUID, links: Sequence[TeachingLink]
) -> tuple[TeachingLink, ...]:
    check = LinkCheck(course=course, links=tuple(links))
    path = "/internal/teaching/checks"
    answer = await run.runtime.peers.ask(run.institution, "extract", path, LinkCheck, body=check)
    return answer.links


async def _document_versions(run: JobRun, course: UUID) -> dict[UUID, int]:
    path, query = "/internal/documents/versions", {"course": str(course)}
    ask = run.runtime.peers.ask
    return await ask(run.institution, "ingest", path, dict[UUID, int], query=query)


async def _follow(work: Work, items: Iterable[UUID]) -> None:
    for item in items:
        await _restate(work, item)


async def _restate(work: Work, item: UUID, confirmed: Sequence[UUID] = ()) -> Version:
    """Returns the latest version, on its new footing."""
    versions = await store.versions_of(work, item)
    return await bank.change(work, versions, confirmed)

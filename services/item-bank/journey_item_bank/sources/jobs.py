from journey_contracts.calls.extract import CHECK_LINKS, LinkCheckReply, LinkCheckRequest
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.lifecycle import CheckSources
from journey_item_bank.sources import store as sources
from journey_item_bank.sources.flags import doubtful_links
from journey_runtime import JobRun


async def check_sources(job: CheckSources, run: JobRun) -> None:
    async with run.work() as work:
        versions = await store.versions_of(work, job.item)
        facts = await sources.facts_of(work, *versions)
        unknown = await sources.unknown_chunks(work, job.item)
    course = versions[0].course
    doubts = {facts.as_now(link) for version in versions for link in doubtful_links(version, facts)}
    check = LinkCheckReply(unverified=(), document_versions={})
    if doubts or unknown:
        check = await run.call(CHECK_LINKS, LinkCheckRequest(course=course, links=tuple(doubts)))
    latest = check.document_versions

    async with run.finish() as work:
        await store.lock_bank(work)
        for chunk, document in unknown.items():
            # It was drafted before this version was the latest, so it is in there or has left.
            if document in latest:
                await sources.expect_chunk(work, chunk, document, latest[document])
        for other in await sources.items_citing(work, chunks=unknown):
            await lifecycle.update_item(work, await store.versions_of(work, other))
        # A link may only have moved with its words. The document's next version will tell.
        stored = await sources.document_versions(work, latest)
        unsettled = {
            passage.chunk
            for passage in facts.passages.by_chunk.values()
            if stored.get(passage.document, 0) < latest.get(passage.document, 0)
        }
        confirmed = [link.chunk for link in check.unverified if link.chunk not in unsettled]
        await lifecycle.update_item(work, await store.versions_of(work, job.item), confirmed)

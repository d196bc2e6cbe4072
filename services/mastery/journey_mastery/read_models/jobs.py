class RebuildItems(Job):
    """A migration queues it, to work out afresh what is kept of items, and all that follows."""


async def rebuild_items(job: RebuildItems, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        await lock_attempts(work)
        if items := await store.items_to_rebuild(work):
            await store.refresh_items(work, items)
            work.queue(job)
            return
        students = dict.fromkeys(await all_learners(work), EVER_SINCE)
        await queue_replay(work, students, Urgency.REFITTED)
        await queue_item_analysis(work, await store.exam_ids(work))

from journey_mastery import job_queue_store
from journey_mastery.deps import Deps
from journey_mastery.estimates.store import all_learners
from journey_mastery.read_models import store
from journey_runtime import Job, JobRun


class RebuildItems(Job):
    """A migration queues it, to work out afresh what is kept of items, and all that follows."""


async def rebuild_items(job: RebuildItems, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        await job_queue_store.lock_attempts(work)
        if items := await store.items_to_rebuild(work):
            await store.refresh_items(work, items)
            work.queue(job)
            return
        students = dict.fromkeys(await all_learners(work), job_queue_store.EVER_SINCE)
        await job_queue_store.queue_replay(work, students, job_queue_store.Urgency.REFITTED)
        await job_queue_store.queue_item_analysis(work, await store.exam_ids(work))

from journey_mastery.deps import Deps
from journey_mastery.estimates.store import all_learners
from journey_mastery.follow_up_store import (
    EVER_SINCE,
    Urgency,
    lock_attempts,
    queue_item_analysis,
    queue_replay,
)
from journey_mastery.read_models import store
from journey_runtime import Job, JobRun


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

from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.graph import SyncCheckAnswered
from journey_runtime import Job, JobRun
from journey_sync_retry import store
from journey_sync_retry.deps import Deps
from journey_sync_retry.drift.school_check import has_drifted


class CheckSync(Job):
    check: UUID
    compare: bool

    def failure(self, service: str, cause: str) -> SyncCheckAnswered:
        return SyncCheckAnswered(check=self.check, checked_at=datetime.now(UTC), problem=cause)


class ResendAfterEmptying(Job):
    """Finishes a rebuild whose command has died. Otherwise it finds nothing to do."""

    emptied_at: datetime


async def check_sync(job: CheckSync, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        backlogs = await store.backlogs(work)
    owners = []
    for backlog in backlogs:
        differs = job.compare and await has_drifted(run, backlog.owner)
        owners.append(backlog.model_copy(update={"differs": differs}))
    async with run.finish() as work:
        work.publish(
            SyncCheckAnswered(check=job.check, checked_at=datetime.now(UTC), owners=tuple(owners))
        )


async def resend_after_emptying(job: ResendAfterEmptying, run: JobRun) -> None:
    await store.mark_all_pending(run.runtime.database, sent_before=job.emptied_at)

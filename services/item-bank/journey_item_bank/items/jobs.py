from journey_item_bank.items import store
from journey_item_bank.items.graph_patches import patch_of
from journey_runtime import Job, JobRun


class ProjectRetiredVersions(Job):
    """A migration queues it, for versions that lost their objectives in the graph on retiring."""


async def project_retired_versions(job: ProjectRetiredVersions, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_bank(work)
        await work.project_changed(list(map(patch_of, await store.retired_versions(work))))

from journey_curriculum.hierarchy.store import save_units
from journey_curriculum.store import lock_curriculum
from journey_runtime import Job, JobRun


class OrderYears(Job):
    """A migration queues it, for the years of study that were stored with no order."""


async def order_years(job: OrderYears, run: JobRun) -> None:
    async with run.finish() as work:
        await lock_curriculum(work)
        await save_units(work, ())

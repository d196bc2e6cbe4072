from journey_contracts.courses import MappedFramework
from journey_curriculum.courses.store import publish_courses
from journey_curriculum.frameworks.store import publish_editions
from journey_curriculum.plans.outline import outline_events
from journey_curriculum.plans.store import OFFERINGS, load_plan
from journey_curriculum.store import lock_curriculum
from journey_curriculum.term_records.store import publish_evidence, recorded_evidence
from journey_runtime import Job, JobRun
from journey_runtime.read_models import publish_changed_batches


class AnnounceCourses(Job):
    """A migration queues it, for all that was stored before there was an event for it."""


async def announce_stored_courses(job: AnnounceCourses, run: JobRun) -> None:
    async with run.finish() as work:
        await lock_curriculum(work)
        offerings = (await OFFERINGS.load(work)).values()
        for offering in offerings:
            plan = await load_plan(work, offering.course, offering.id)
            await publish_changed_batches(work, outline_events(plan))
            if evidence := await recorded_evidence(work, offering.id):
                await publish_evidence(work, evidence)
            await work.flush()
        await publish_courses(work, {offering.course for offering in offerings})
        for framework in MappedFramework:
            await publish_editions(work, framework)

from datetime import timedelta

from journey_curriculum.courses.store import publish_courses
from journey_curriculum.store import lock_curriculum
from journey_curriculum.term_records import store
from journey_curriculum.term_records.endings import TermEndings
from journey_curriculum.term_records.snapshot import catch_up_on_evidence, record_offerings
from journey_curriculum.term_records.store import CloseEndedTerms
from journey_runtime import JobRun, Work
from journey_school.institutions import school_zone

# The school may change its time zone, so the job looks again on its way to a year's end.
_SHORTEST_WAIT = timedelta(minutes=15)


async def close_ended_terms(job: CloseEndedTerms, run: JobRun) -> None:
    zone = await school_zone(run)
    async with run.work() as work:
        was_due = bool((await store.load_endings(work, zone)).due())
    if was_due:
        await catch_up_on_evidence(run)
    async with run.finish() as work:
        await lock_curriculum(work)
        endings = await store.load_endings(work, zone)
        await _follow_calendar(work, endings)
        if was_due:
            await record_offerings(work, endings, endings.due())
        if endings.due() and not was_due:
            await store.queue_closing(work)
        elif end := endings.next_year_end():
            left = end - endings.now
            delay = min(left, max(left / 2, _SHORTEST_WAIT))
            await work.queue_unless_waiting(CloseEndedTerms(), delay=delay)


async def _follow_calendar(work: Work, endings: TermEndings) -> None:
    """A year whose last day is moved ahead is open again. Moved back, it has its record again."""
    running = [
        offering.id
        for offering in endings.current
        if endings.calendar.year_end(offering.term)
        and not (offering.was_running or endings.is_over(offering))
    ]
    await store.mark_running(work, running)
    for offering in endings.current:
        if offering.recorded_at and offering.in_force != endings.has_closing_record(offering):
            await store.set_in_force(work, offering.id, not offering.in_force)
            await publish_courses(work, [offering.course])

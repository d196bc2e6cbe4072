"""What an outage does to one institution's sittings and windows."""

from datetime import timedelta

from journey_contracts.formatting import counted, duration
from journey_exams.exams import store as exam_store
from journey_exams.exams.exam import Exam, Outage
from journey_exams.outages import store
from journey_runtime import Work


async def give_back(work: Work, outage: Outage, grace: timedelta) -> None:
    """The jobs that end sittings and close exams follow the new times by themselves."""
    for exam in await store.exams_at_stake(work, outage):
        stored = await exam_store.get(work, exam, lock=True)
        if stored and stored.publication:
            await _give_back_in(work, stored, outage, grace)
    await store.lengthen_sittings(work, None, outage, grace)


async def _give_back_in(work: Work, exam: Exam, outage: Outage, grace: timedelta) -> None:
    delay = window_delay(exam, outage, grace)
    window = exam.published.model_copy(update={"closes_at": exam.published.closes_at + delay})
    moved = exam.changed(publication=window)
    sittings = await store.lengthen_sittings(work, moved, outage, grace)
    if not (sittings or delay):
        return
    record = outage.model_copy(
        update={"sittings": sittings, "window_seconds": delay.total_seconds()}
    )
    detail = f"an outage of {duration(outage.seconds)}, for {counted(sittings, 'sitting')}"
    if delay:
        detail += f"; the exam closes {duration(delay.total_seconds())} later"
    await exam_store.save(
        work, moved.changed(outages=(*exam.outages, record)), "time_given_back", detail
    )


def window_delay(exam: Exam, outage: Outage, grace: timedelta) -> timedelta:
    """Only the window's last stretch counts, as whoever starts before it has their full time."""
    window = exam.published
    if exam.students is not None or outage.began_at >= exam.closes_for_all:
        return timedelta()
    last_full_start = window.closes_at - timedelta(minutes=window.minutes)
    lost = outage.ended_at - max(outage.began_at, window.opens_at, last_full_start)
    if lost <= timedelta():
        return timedelta()
    if outage.began_at >= window.closes_at:
        # Only extra time was running, and the window must not open again for the others.
        return lost
    return max(lost, outage.ended_at + grace - window.closes_at)

"""The sure way: a student's state from all of their attempts."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import released_attempts
from journey_mastery.estimates import store
from journey_mastery.estimates.advancing import by_student
from journey_mastery.estimates.estimate import Estimate, estimates_after
from journey_runtime import JobRun, Work

# New attempts wait for the lock meanwhile.
_AT_ONCE = 8
_LONGEST_WAIT = timedelta(seconds=0.5)


async def replay_learners(job: follow_up_store.ReplayLearners, run: JobRun) -> None:
    async with run.finish() as work:
        await follow_up_store.lock_attempts(work)
        query = f"""
            SELECT student FROM learners WHERE urgency > 0 AND replay_due <= clock_timestamp()
            ORDER BY urgency DESC, graph_due NULLS FIRST LIMIT {_AT_ONCE}
        """
        if students := [row["student"] for row in await work.db.fetch(query)]:
            await replay_now(work, students)
        query = "SELECT min(replay_due) - clock_timestamp() FROM learners WHERE urgency > 0"
        if (left := await work.db.fetchval(query)) is not None:
            # Briefly, as one that waits also stands in for those that are wanted at once.
            await work.queue_unless_waiting(job, delay=min(max(left, timedelta()), _LONGEST_WAIT))


async def replay_now(work: Work, students: Collection[UUID]) -> None:
    attempts = await released_attempts(work, students)
    tracer, histories = await store.tracer_for(work, attempts), by_student(attempts)
    held = await store.estimates_where(work, "WHERE student = ANY($1)", list(students))
    moved, changed = [], list[Estimate]()
    for student in students:
        own, before = histories[student], held[student]
        general, estimates = estimates_after(tracer, (), {}, own)
        differing = [each for concept, each in estimates.items() if before.get(concept) != each]
        if gone := list(before.keys() - estimates.keys()):
            query = "DELETE FROM estimates WHERE student = $1 AND concept = ANY($2)"
            await work.db.execute(query, student, gone)
        at, key = (own[-1].at, own[-1].outside_id) if own else (None, None)
        unprojected = [*gone, *(each.concept for each in differing)]
        moved.append(store.Moved(student, general, at, key, unprojected, None))
        changed += differing
    await store.save(work, moved, changed)

"""The two ways in which stored mastery follows attempts. Both give the same result."""

from collections.abc import Collection, Sequence
from uuid import UUID

from more_itertools import flatten

from journey_mastery.attempts.scoring import ScoredAttempt, by_student
from journey_mastery.attempts.store import released_attempts
from journey_mastery.deps import Deps
from journey_mastery.estimates import store
from journey_mastery.estimates.estimate import MasteryEstimate, estimates_after
from journey_mastery.estimates.store import LearnerState
from journey_mastery.job_queue_store import queue_replay
from journey_mastery.knowledge_tracing.store import tracer_for
from journey_runtime import Work

# A batch of this many attempts is taken for part of a backlog.
_BACKLOG = 1000


async def advance_learners(work: Work[Deps], attempts: Sequence[ScoredAttempt]) -> None:
    """The quick way, from each student's last state. One with a late attempt is replayed later."""
    if not attempts:
        return
    new = by_student(attempts)
    stored = await store.learners(work, list(new))
    late = {}
    for student, state in stored.items():
        first = new[student][0]
        is_late = state.last_at and (first.at, first.outside_id) <= (state.last_at, state.last_id)
        if state.urgency or is_late:
            late[student] = first.at.date()
            del new[student]
    is_backlog = len(attempts) >= _BACKLOG
    await queue_replay(work, late, is_backlog=is_backlog)
    if not new:
        return
    tracer = await tracer_for(work, attempts)
    pairs = {
        (attempt.student, concept)
        for attempt in flatten(new.values())
        for concept in attempt.facts.traced_concepts
    }
    before = await store.estimates_at(work, pairs)
    states = []
    changed: list[MasteryEstimate] = []
    for student, history in new.items():
        general = stored[student].general if student in stored else ()
        general, estimates = estimates_after(tracer, general, before[student], history)
        last = history[-1]
        state = LearnerState(student, general, last.at, last.outside_id)
        states.append(state._replace(unprojected=[*estimates], graph_from=history[0].at.date()))
        changed += estimates.values()
    await store.save_learners(work, states, changed, is_backlog=is_backlog)


async def replay_now(work: Work[Deps], students: Collection[UUID]) -> None:
    """The sure way, from all of each student's attempts."""
    attempts = await released_attempts(work, students)
    tracer = await tracer_for(work, attempts)
    histories = by_student(attempts)
    stored = await store.estimates_of_all(work, students)
    states = []
    changed: list[MasteryEstimate] = []
    for student in students:
        history = histories[student]
        before = stored[student]
        general, after = estimates_after(tracer, (), {}, history)
        differing = [concept for concept in after if before.get(concept) != after[concept]]
        if gone := list(before.keys() - after.keys()):
            await store.delete_estimates(work, student, gone)
        last_at = history[-1].at if history else None
        last_id = history[-1].outside_id if history else None
        states.append(
            LearnerState(student, general, last_at, last_id, unprojected=gone + differing)
        )
        changed += (after[concept] for concept in differing)
    await store.save_learners(work, states, changed)

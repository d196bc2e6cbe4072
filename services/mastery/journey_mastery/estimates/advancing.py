"""The quick way: an attempt that comes in its order needs only its student's last state."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.estimates import store
from journey_mastery.estimates.estimate import Estimate, estimates_after
from journey_runtime import Work

_BACKLOG = 1000


def by_student(attempts: Sequence[ScoredAttempt]) -> defaultdict[UUID, list[ScoredAttempt]]:
    grouped = defaultdict(list)
    for attempt in attempts:
        grouped[attempt.student].append(attempt)
    return grouped


async def advance_learners(work: Work, attempts: Sequence[ScoredAttempt]) -> None:
    """A student who has a late one among them is replayed instead."""
    if not attempts:
        return
    new = by_student(attempts)
    query = (
        "SELECT student, general, last_at, last_id, urgency FROM learners WHERE student = ANY($1)"
    )
    generals, late = {}, {}
    for student, general, *last, urgency in await work.db.fetch(query, list(new)):
        first, generals[student] = new[student][0], general
        if urgency or (last[0] and [first.at, first.outside_id] <= last):
            late[student] = new.pop(student)[0].at.date()
    is_backlog = len(attempts) >= _BACKLOG
    await follow_up_store.replay(work, late, is_backlog=is_backlog)
    if not new:
        return
    tracer = await store.tracer_for(work, attempts)
    pairs = {(it.student, c) for own in new.values() for it in own for c in it.facts.traced}
    before = await store.estimates_at(work, pairs)
    moved, changed = [], list[Estimate]()
    for student, own in new.items():
        general, estimates = estimates_after(tracer, generals.get(student, ()), before[student], own)
        at, key = own[-1].at, own[-1].outside_id
        moved.append(store.Moved(student, general, at, key, list(estimates), own[0].at.date()))
        changed += estimates.values()
    await store.save(work, moved, changed, is_backlog=is_backlog)

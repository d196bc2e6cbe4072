from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from journey_contracts.graph import Patch
from journey_mastery import job_queue_store
from journey_mastery.attempts.scoring import by_student
from journey_mastery.deps import Deps
from journey_mastery.estimates import store
from journey_mastery.estimates.graph_patches import attempt_patches, mastery_patch, student_patch
from journey_mastery.estimates.store import LearnerState
from journey_mastery.estimates.updates import replay_now
from journey_runtime import JobRun, Work

_LONGEST_REPLAY_WAIT = timedelta(seconds=0.5)
_SHORTEST_PROJECTION_WAIT = timedelta(seconds=0.2)


async def replay_learners(job: job_queue_store.ReplayLearners, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        await job_queue_store.lock_attempts(work)
        if students := await store.due_for_replay(work):
            await replay_now(work, students)
        if (left := await store.time_to_next_replay(work)) is not None:
            # Briefly, as a job that waits also stands in for replays that are wanted at once.
            delay = min(max(left, timedelta()), _LONGEST_REPLAY_WAIT)
            await work.queue_unless_waiting(job, delay=delay)


async def project_learners(job: job_queue_store.ProjectLearners, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        await job_queue_store.lock_attempts(work)
        if due := await store.take_due_for_projection(work):
            patches = [*await _mastery_patches(work, due), *await _attempt_patches(work, due)]
            await work.project_changed(patches, bulk=True)
        if (left := await store.time_to_next_projection(work)) is not None:
            is_behind = left < -_SHORTEST_PROJECTION_WAIT
            delay = min(max(left, _SHORTEST_PROJECTION_WAIT), job_queue_store.settling_time(work))
            await work.queue_unless_waiting(job, delay=timedelta() if is_behind else delay)


async def _mastery_patches(work: Work, due: Sequence[LearnerState]) -> list[Patch]:
    pairs = [(learner.student, concept) for learner in due for concept in learner.unprojected]
    estimates = await store.estimates_at(work, pairs)
    tested = await store.concepts_among(work, {concept for _, concept in pairs})
    patches = [student_patch(learner.student) for learner in due]
    for student, concept in pairs:
        estimate = estimates[student].get(concept) if concept in tested else None
        patches.append(mastery_patch(student, concept, estimate))
    return patches


async def _attempt_patches(work: Work, due: Sequence[LearnerState]) -> list[Patch]:
    since = {learner.student: learner.graph_from for learner in due if learner.graph_from}
    attempts = await store.attempts_since(work, since)
    per_day = Counter((attempt.student, attempt.at.date()) for attempt in attempts)
    counts = [(student, day, count) for (student, day), count in per_day.items()]
    projected = await store.replace_projected_days(work, since, counts)
    histories = by_student(attempts)
    return [
        patch
        for student, first_day in since.items()
        for patch in attempt_patches(student, histories[student], first_day, projected[student])
    ]

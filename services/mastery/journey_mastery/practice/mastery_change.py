"""What one answer did to its student's mastery."""

from uuid import UUID

from journey_contracts.attempts import Attempt
from journey_contracts.practice import MasteryChange
from journey_mastery.attempts.store import released_attempts
from journey_mastery.deps import Deps
from journey_mastery.estimates.estimate import MasteryEstimate, estimates_after
from journey_mastery.estimates.store import estimates_at, learners
from journey_mastery.estimates.updates import replay_now
from journey_mastery.knowledge_tracing.store import tracer_for
from journey_mastery.practice import store
from journey_mastery.read_models.store import items_by_id
from journey_runtime import Work


async def mastery_changes(work: Work[Deps], attempt: Attempt) -> list[MasteryChange]:
    """Of an attempt of our own that is in the log."""
    item = UUID(attempt.item)
    facts = (await items_by_id(work, [item])).get(item)
    if facts is None:
        return []
    version = facts.version_answered(attempt.item_version, attempt.time)
    if version.key_at() != version.key:
        # The bank has corrected the key by which the student is told right or wrong.
        return []
    names = await store.concept_names(work, item, facts.as_answered(version).concepts)
    estimates = await _estimates_after(work, attempt, list(names))
    return [
        MasteryChange(
            concept=concept,
            name=name,
            before=estimate.earlier[-1] if estimate.earlier else None,
            after=estimate.probability,
        )
        for concept, name in names.items()
        if (estimate := estimates.get(concept))
    ]


async def _estimates_after(
    work: Work[Deps], attempt: Attempt, concepts: list[UUID]
) -> dict[UUID, MasteryEstimate]:
    """If later attempts have followed it, the stored estimates have moved on, so it is replayed."""
    student = UUID(attempt.student)
    learner = (await learners(work, [student])).get(student)
    if learner is None or learner.urgency or learner.last_id is None:
        await replay_now(work, [student])
        learner = (await learners(work, [student]))[student]
    if learner.last_id == attempt.id:
        pairs = [(student, concept) for concept in concepts]
        return (await estimates_at(work, pairs))[student]
    history = await released_attempts(work, [student])
    ids = [earlier.outside_id for earlier in history]
    if attempt.id not in ids:
        return {}
    history = history[: ids.index(attempt.id) + 1]
    _, estimates = estimates_after(await tracer_for(work, history), (), {}, history)
    return estimates

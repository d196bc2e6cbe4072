"""Appends to the attempt log, and sets off all that follows from new or corrected attempts."""

from collections.abc import Sequence
from datetime import date
from operator import attrgetter
from uuid import UUID

from journey_mastery.attempts import store
from journey_mastery.attempts.outside_id_store import alias_targets
from journey_mastery.attempts.outside_ids import Targets
from journey_mastery.attempts.revisions import AttemptRevision, latest_revisions
from journey_mastery.attempts.scoring import UnscoredAttempt
from journey_mastery.deps import Deps
from journey_mastery.estimates.updates import advance_learners
from journey_mastery.job_queue_store import (
    queue_alert_reassessment,
    queue_item_analysis,
    queue_replay,
)
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Work


async def append_revisions(work: Work[Deps], revisions: Sequence[AttemptRevision]) -> None:
    """Hold the attempts lock. A revision that the log already has changes nothing."""
    logged = await store.revisions_of(work, [revision.id for revision in revisions])
    known = {(revision.id, revision.rank) for revision in logged}
    distinct = {(revision.id, revision.rank): revision for revision in revisions}
    new = [revision for key, revision in distinct.items() if key not in known]
    if not new:
        return
    latest = latest_revisions([*logged, *new])
    added = [revision for revision in new if latest[revision.id] is revision]
    superseded = [old for old in latest_revisions(logged).values() if latest[old.id] is not old]
    changed = [*added, *superseded]
    targets, first_timers = await alias_targets(work, changed)
    await store.insert_revisions(work, new, latest, superseded)

    losing_an_attempt = {
        targets[old.student_alias]
        for old in superseded
        if latest[old.id].withdrawn or latest[old.id].student_alias != old.student_alias
    }
    await publish_who_has_records(work, first_timers | losing_an_attempt)
    await queue_replay(work, _earliest_days(superseded, targets))
    await advance_learners(work, await store.with_scores(work, _for_mastery(added, targets)))
    await queue_item_analysis(work, {revision.exam for revision in changed if revision.exam})
    corrections = [*superseded, *(revision for revision in added if revision.file)]
    corrected_students = {targets[revision.student_alias] for revision in corrections}
    await queue_alert_reassessment(work, corrected_students)


def _earliest_days(superseded: Sequence[AttemptRevision], targets: Targets) -> dict[UUID, date]:
    """For each student whose mastery rested on any of these, the day of the earliest."""
    return {
        student: revision.at.date()
        for revision in sorted(superseded, key=attrgetter("at"), reverse=True)
        if revision.moves_mastery and (student := targets[revision.student_alias])
    }


def _for_mastery(revisions: Sequence[AttemptRevision], targets: Targets) -> list[UnscoredAttempt]:
    """An attempt whose student or item is not known yet waits for a link."""
    return [
        UnscoredAttempt(
            id=revision.id,
            outside_id=revision.outside_id,
            student=student,
            item=item,
            exam=revision.exam,
            at=revision.at,
            option=revision.option,
            item_version=revision.item_version,
            score=revision.score,
        )
        for revision in revisions
        if revision.moves_mastery
        and (student := targets[revision.student_alias])
        and (item := targets[revision.item_alias])
    ]

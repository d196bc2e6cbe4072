"""Takes in attempts from our own exams service and from outside systems."""

from collections.abc import Sequence
from datetime import UTC
from typing import NamedTuple
from uuid import UUID

from journey_contracts.attempts import Attempt
from journey_contracts.base import derived_id
from journey_mastery.attempts import store
from journey_mastery.attempts.log import append_revisions
from journey_mastery.attempts.outside_id_store import erased_until, find_or_add_aliases
from journey_mastery.attempts.outside_ids import Alias, item_alias, our_id, version_in
from journey_mastery.attempts.revisions import AttemptRevision, digest_of
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import lock_attempts
from journey_runtime import Work

# The name of our own exams service, as a sender and as a system of student ids.
EXAMS = "exams"


class ReceivedAttempt(NamedTuple):
    attempt: Attempt
    sender: str = EXAMS
    """The ids of the attempt, its item and its exam are this sender's."""
    student_system: str = EXAMS
    """The system that the student's id is from."""

    @property
    def student_alias(self) -> Alias:
        return Alias("student", self.student_system, None, self.attempt.student)


async def record_attempts(work: Work[Deps], received: Sequence[ReceivedAttempt]) -> None:
    await lock_attempts(work)
    exam_ids = _exam_ids(work.institution, received)
    erased = await erased_until(work, {incoming.student_alias for incoming in received})
    accepted = []
    for incoming in received:
        attempt = incoming.attempt
        student = incoming.student_alias
        if student not in erased or attempt.time > erased[student]:
            exam = exam_ids[incoming.sender, attempt.exam] if attempt.exam else None
            item = item_alias(incoming.sender, None, attempt.item, exam)
            accepted.append((incoming, student, item, exam))
    aliases = await find_or_add_aliases(
        work, {alias for _, student, item, _ in accepted for alias in (student, item)}
    )
    await store.add_exams(
        work, [(exam, title, sender != EXAMS) for (sender, title), exam in exam_ids.items()]
    )
    revisions = [
        _revision(work.institution, incoming, aliases[student].id, aliases[item].id, exam)
        for incoming, student, item, exam in accepted
    ]
    await append_revisions(work, revisions)


def _exam_ids(
    institution: UUID, received: Sequence[ReceivedAttempt]
) -> dict[tuple[str, str], UUID]:
    """By sender, and by the sender's name for the exam."""
    names = dict.fromkeys((sender, attempt.exam) for attempt, sender, _ in received if attempt.exam)
    return {
        (sender, name): (our_id(name) if sender == EXAMS else None)
        or derived_id(institution, sender, name)
        for sender, name in names
    }


def _revision(
    institution: UUID, incoming: ReceivedAttempt, student: UUID, item: UUID, exam: UUID | None
) -> AttemptRevision:
    attempt = incoming.attempt
    at = attempt.time.astimezone(UTC)
    # Stored digests tell an attempt that is sent twice, so what goes into one must never change.
    subject = attempt.student, attempt.item, attempt.item_version, attempt.exam
    outcome = attempt.option, attempt.score, attempt.held, attempt.withdrawn
    return AttemptRevision(
        id=derived_id(institution, incoming.sender, attempt.id),
        revision=attempt.revision,
        digest=digest_of((incoming.student_system, *subject, str(at), outcome)),
        outside_id=attempt.id,
        student_alias=student,
        item_alias=item,
        item_version=attempt.item_version or version_in(attempt.item),
        exam=exam,
        at=at,
        option=attempt.option,
        score=attempt.score,
        held=attempt.held,
        withdrawn=attempt.withdrawn,
    )

"""Attempts that come as events, from our own exams and from outside systems."""

from collections.abc import Iterable
from datetime import UTC
from typing import NamedTuple
from uuid import UUID

from journey_contracts.attempts import Attempt, AttemptsRecorded
from journey_contracts.base import derived_id
from journey_contracts.external import OutsideEventAnswered
from journey_mastery import follow_up_store
from journey_mastery.attempts import outside_ids
from journey_mastery.attempts.outside_ids import Alias
from journey_mastery.attempts.outside_ids import our_id
from journey_mastery.attempts.outside_ids import version_in
from journey_mastery.attempts.log import AttemptRevision, append_revisions, digest_of
from journey_runtime import Work

EXAMS = "exams"


class Origin(NamedTuple):
    sender: str
    """Ids of attempts, items and exams are its own."""
    system: str
    """Whose ids the students have."""


class _Sent(NamedTuple):
    origin: Origin
    attempt: Attempt
    student: Alias
    item: Alias
    exam: UUID | None


async def on_attempts_recorded(events: list[AttemptsRecorded], work: Work) -> None:
    intake = Intake(work)
    for event in events:
        sender = work.delivery_of(event).sender
        name = str(sender.integration) if sender else EXAMS
        intake.add(Origin(name, event.system.lower() if event.system else name), event.attempts)
        if sender:
            work.publish(OutsideEventAnswered.accept(sender), cause=event)
    await intake.take()


class Intake:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._sent: list[_Sent] = []
        self._exams: dict[tuple[str, str], UUID] = {}

    def add(self, origin: Origin, attempts: Iterable[Attempt]) -> None:
        for attempt in attempts:
            exam = self._exam(origin.sender, attempt.exam) if attempt.exam else None
            student = Alias("student", origin.system, None, attempt.student)
            item = outside_ids.of_item(origin.sender, None, attempt.item, exam)
            self._sent.append(_Sent(origin, attempt, student, item, exam))

    def _exam(self, sender: str, name: str) -> UUID:
        if (sender, name) not in self._exams:
            own = our_id(name) if sender == EXAMS else None
            self._exams[sender, name] = own or derived_id(self._work.institution, sender, name)
        return self._exams[sender, name]

    async def take(self) -> None:
        work = self._work
        await follow_up_store.lock_attempts(work)
        erased = await outside_ids.erased_until(work, {sent.student for sent in self._sent})
        taken = [
            sent
            for sent in self._sent
            if sent.student not in erased or sent.attempt.time > erased[sent.student]
        ]
        stored = await outside_ids.stored(
            work, {alias for sent in taken for alias in (sent.student, sent.item)}
        )
        await work.db.executemany(
            """
            INSERT INTO exams (id, title, keyed_at)
            VALUES ($1, $2, CASE WHEN $3 THEN clock_timestamp() END) ON CONFLICT DO NOTHING
            """,
            [(key, name, sender != EXAMS) for (sender, name), key in self._exams.items()],
        )
        entries = [
            self._entry(sent, stored[sent.student].id, stored[sent.item].id) for sent in taken
        ]
        await append_revisions(work, entries)

    def _entry(self, sent: _Sent, student_alias: UUID, item_alias: UUID) -> AttemptRevision:
        attempt = sent.attempt
        at = attempt.time.astimezone(UTC)
        answer = attempt.option, attempt.score, attempt.held, attempt.withdrawn
        about = (
            sent.origin.system,
            attempt.student,
            attempt.item,
            attempt.item_version,
            attempt.exam,
        )
        return AttemptRevision(
            derived_id(self._work.institution, sent.origin.sender, attempt.id),
            attempt.revision,
            digest_of((*about, str(at), answer)),
            attempt.id,
            student_alias,
            item_alias,
            attempt.item_version or version_in(attempt.item),
            sent.exam,
            at,
            *answer,
        )

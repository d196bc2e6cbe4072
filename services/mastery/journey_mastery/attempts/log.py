"""The log of attempts. Appending to it moves mastery on with those that come in their order."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from hashlib import blake2b
from typing import NamedTuple
from uuid import UUID

from journey_mastery import follow_up_store
from journey_mastery.attempts.outside_ids import targets_of
from journey_mastery.attempts.scoring import scored
from journey_mastery.estimates.advancing import advance_learners
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Work

Targets = Mapping[UUID, UUID | None]


class AttemptRevision(NamedTuple):
    """A row of the log."""

    id: UUID
    revision: int
    digest: int
    outside_id: str
    student_alias: UUID
    item_alias: UUID
    item_version: int | None
    exam: UUID | None
    at: datetime
    option: str | None
    score: float | None
    held: bool
    withdrawn: bool
    file: UUID | None = None
    """What an imported answer first came in."""

    @property
    def rank(self) -> tuple[int, int]:
        """The digest settles between two that claim one revision, whichever came first."""
        return self.revision, self.digest

    @property
    def moves_mastery(self) -> bool:
        return not (self.held or self.withdrawn)

    def withdrawal(self) -> "Entry":
        entry = self._replace(revision=self.revision + 1, withdrawn=True)
        return entry._replace(digest=digest_of(entry))


REVISION_COLUMNS = ", ".join(f"attempts.{name}" for name in AttemptRevision._fields)


def digest_of(said: tuple[object, ...]) -> int:
    return int.from_bytes(blake2b(repr(said).encode(), digest_size=7).digest())


def latest_revisions(entries: Iterable[AttemptRevision]) -> dict[UUID, AttemptRevision]:
    return {entry.id: entry for entry in sorted(entries, key=lambda entry: entry.rank)}


async def revisions_of(work: Work, attempts: Collection[UUID]) -> list[AttemptRevision]:
    query = f"SELECT {REVISION_COLUMNS} FROM attempts WHERE id = ANY($1)"
    return [AttemptRevision(*row) for row in await work.db.fetch(query, attempts)]


async def append_revisions(work: Work, entries: Sequence[AttemptRevision]) -> None:
    """Hold the lock on attempts. Those that the log has already change nothing."""
    logged = await revisions_of(work, [entry.id for entry in entries])
    seen = {(entry.id, entry.rank) for entry in logged}
    distinct = {(entry.id, entry.rank): entry for entry in entries}
    fresh = [entry for key, entry in distinct.items() if key not in seen]
    if not fresh:
        return
    now = latest_revisions([*logged, *fresh])
    added = [entry for entry in fresh if now[entry.id] is entry]
    ousted = [entry for entry in latest_revisions(logged).values() if now[entry.id] is not entry]
    moved = [*added, *ousted]
    targets, new_students = await targets_of(
        work, {alias for entry in moved for alias in (entry.student_alias, entry.item_alias)}
    )
    await _insert(work, fresh, now, ousted)
    losing = {
        targets[entry.student_alias]
        for entry in ousted
        if now[entry.id].withdrawn or now[entry.id].student_alias != entry.student_alias
    }
    await publish_who_has_records(work, {*new_students, *losing})
    await follow_up_store.replay(work, _losers(ousted, targets))
    await advance_learners(work, await scored(work, _counted(added, targets)))
    await follow_up_store.analyse(work, {entry.exam for entry in moved if entry.exam})
    corrected = [*ousted, *(entry for entry in added if entry.file)]
    await follow_up_store.reassess_alerts(work, {targets[entry.student_alias] for entry in corrected})


async def _insert(
    work: Work, fresh: Sequence[AttemptRevision], now: Mapping[UUID, AttemptRevision], ousted: Sequence[AttemptRevision]
) -> None:
    if ousted:
        query = "UPDATE attempts SET stands = false WHERE id = ANY($1) AND stands"
        await work.db.execute(query, [entry.id for entry in ousted])
    await work.db.execute(
        f"""
        INSERT INTO attempts ({", ".join(AttemptRevision._fields)}, stands) SELECT * FROM unnest(
            $1::uuid[], $2::bigint[], $3::bigint[], $4::text[], $5::uuid[], $6::uuid[],
            $7::integer[], $8::uuid[], $9::timestamptz[], $10::text[], $11::float8[],
            $12::boolean[], $13::boolean[], $14::uuid[], $15::boolean[])
        """,
        *zip(*fresh, strict=True),
        [now[entry.id] is entry for entry in fresh],
    )


def _losers(ousted: Sequence[AttemptRevision], targets: Targets) -> dict[UUID, date | None]:
    """The students who have lost an attempt, each with the day of their earliest."""
    return {
        student: entry.at.date()
        for entry in sorted(ousted, key=lambda entry: entry.at, reverse=True)
        if entry.moves_mastery and (student := targets[entry.student_alias])
    }


def _counted(added: Sequence[AttemptRevision], targets: Targets) -> Iterator[Sequence[object]]:
    for entry in added:
        student = targets[entry.student_alias]
        item = targets[entry.item_alias]
        if student and item and entry.moves_mastery:
            answer = entry.option, entry.item_version, entry.score
            yield entry.id, entry.outside_id, student, item, entry.exam, entry.at, *answer

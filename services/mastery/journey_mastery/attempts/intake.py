"""Adds attempts to the log, and moves mastery on with those that come in their order."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from hashlib import blake2b
from typing import NamedTuple
from uuid import UUID

from journey_contracts.attempts import Attempt, AttemptsRecorded
from journey_contracts.base import derived_id
from journey_contracts.outside import OutsideEventAnswered
from journey_mastery import pending
from journey_mastery.attempts.aliases import Alias, erased_until, our_id, targets_of, version_in
from journey_mastery.attempts.scoring import scored
from journey_mastery.estimates.advancing import advance_learners
from journey_runtime.work import Work

EXAMS = "exams"


class Origin(NamedTuple):
    sender: str
    """Ids of attempts, items and exams are its own."""
    system: str
    """Whose ids the students have."""
    course: UUID | None = None


class Entry(NamedTuple):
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

    @property
    def rank(self) -> tuple[int, int]:
        """The digest settles between two that claim one revision, whichever came first."""
        return self.revision, self.digest

    @property
    def moves_mastery(self) -> bool:
        return not (self.held or self.withdrawn)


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
        self.entries: list[Entry] = []
        self.aliases: dict[Alias, UUID] = {}
        self.targets: dict[UUID, UUID | None] = {}
        """By alias, once they have been taken."""
        self._exams: dict[tuple[str, str], UUID] = {}

    def add(self, origin: Origin, attempts: Iterable[Attempt]) -> None:
        for each in attempts:
            at = each.time.astimezone(UTC)
            said = each.option, each.score, each.held, each.withdrawn
            whole = (
                origin.system,
                each.student,
                each.item,
                each.item_version,
                each.exam,
                str(at),
                said,
            )
            digest = blake2b(repr(whole).encode(), digest_size=7).digest()
            self.entries.append(
                Entry(
                    derived_id(self._work.institution, origin.sender, each.id),
                    each.revision,
                    int.from_bytes(digest),
                    each.id,
                    self._alias(Alias("student", origin.system, None, each.student)),
                    self._alias(Alias("item", origin.sender, origin.course, each.item)),
                    each.item_version or version_in(each.item),
                    self._exam(origin.sender, each.exam) if each.exam else None,
                    at,
                    *said,
                )
            )

    def _alias(self, alias: Alias) -> UUID:
        known = self.aliases.get(alias)
        return known or self.aliases.setdefault(alias, alias.id_in(self._work.institution))

    def _exam(self, sender: str, name: str) -> UUID:
        if (sender, name) not in self._exams:
            own = our_id(name) if sender == EXAMS else None
            self._exams[sender, name] = own or derived_id(self._work.institution, sender, name)
        return self._exams[sender, name]

    async def logged(self) -> list[Entry]:
        """Every revision that the log has of these attempts."""
        await pending.lock_attempts(self._work)
        query = f"SELECT {', '.join(Entry._fields)} FROM attempts WHERE id = ANY($1)"
        rows = await self._work.db.fetch(query, [each.id for each in self.entries])
        return [Entry(*row) for row in rows]

    async def take(self) -> None:
        work, logged = self._work, await self.logged()
        await self._leave_out_the_erased()
        self.targets = await targets_of(work, {key: it for it, key in self.aliases.items()})
        seen = {each[:3] for each in logged}
        fresh = [
            each for key, each in {it[:3]: it for it in self.entries}.items() if key not in seen
        ]
        if not fresh:
            return
        before, now = standing(logged), standing([*logged, *fresh])
        added = [each for each in fresh if now[each.id] is each]
        ousted = [each for each in before.values() if now[each.id] is not each]
        await self._log(fresh, now, ousted)
        await pending.replay(work, await self._losers(ousted))
        await advance_learners(work, await scored(work, self._counted(added)))
        await work.db.executemany(
            "INSERT INTO exams (id, title) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            [(key, name) for (_, name), key in self._exams.items()],
        )
        await pending.analyse(work, {each.exam for each in (*added, *ousted) if each.exam})

    async def _leave_out_the_erased(self) -> None:
        if until := await erased_until(self._work, self.aliases):
            self.entries = [
                each
                for each in self.entries
                if each.student_alias not in until or each.at > until[each.student_alias]
            ]
            gone = until.keys() - {each.student_alias for each in self.entries}
            self.aliases = {it: key for it, key in self.aliases.items() if key not in gone}

    async def _log(self, fresh: list[Entry], now: dict[UUID, Entry], ousted: list[Entry]) -> None:
        if ousted:
            query = "UPDATE attempts SET stands = false WHERE id = ANY($1) AND stands"
            await self._work.db.execute(query, [each.id for each in ousted])
        await self._work.db.execute(
            f"""
            INSERT INTO attempts ({", ".join(Entry._fields)}, stands) SELECT * FROM unnest(
                $1::uuid[], $2::bigint[], $3::bigint[], $4::text[], $5::uuid[], $6::uuid[],
                $7::integer[], $8::uuid[], $9::timestamptz[], $10::text[], $11::float8[],
                $12::boolean[], $13::boolean[], $14::boolean[])
            """,
            *zip(*fresh, strict=True),
            [now[each.id] is each for each in fresh],
        )

    async def _losers(self, ousted: Sequence[Entry]) -> dict[UUID, date | None]:
        """The students who have lost an attempt, each with its day."""
        latest_first = sorted(ousted, key=lambda each: each.at, reverse=True)
        if not (lost := [each for each in latest_first if each.moves_mastery]):
            return {}
        query = "SELECT id, target FROM aliases WHERE id = ANY($1) AND target IS NOT NULL"
        rows = await self._work.db.fetch(query, [each.student_alias for each in lost])
        students = {row["id"]: row["target"] for row in rows}
        return {
            students[it.student_alias]: it.at.date() for it in lost if it.student_alias in students
        }

    def _counted(self, added: Sequence[Entry]) -> Iterable[Sequence[object]]:
        for it in added:
            student, item = self.targets[it.student_alias], self.targets[it.item_alias]
            if student and item and it.moves_mastery:
                when = it.exam, it.at
                yield (
                    it.id,
                    it.outside_id,
                    student,
                    item,
                    *when,
                    it.option,
                    it.item_version,
                    it.score,
                )


def standing(entries: Iterable[Entry]) -> dict[UUID, Entry]:
    return {each.id: each for each in sorted(entries, key=lambda each: each.rank)}

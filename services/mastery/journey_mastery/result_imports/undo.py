"""Takes an import of results back, with new revisions that say what the earlier ones said."""

from collections.abc import Hashable, Sequence
from uuid import UUID

from more_itertools import flatten

from journey_files.imports.undo import Undo
from journey_mastery.attempts.ended_terms import DatedAnswer, answer_cautions
from journey_mastery.attempts.log import append_revisions
from journey_mastery.attempts.revisions import AttemptRevision, latest_revisions
from journey_mastery.attempts.store import revisions_of
from journey_mastery.deps import Deps
from journey_mastery.result_imports import store
from journey_mastery.result_imports.change_report import StudentAnswers
from journey_runtime import Work

_LATER_IMPORT = "A later import has changed these answers. Undo that one first."


def _digests(stored: object) -> dict[UUID, int]:
    return StudentAnswers.model_validate(stored).digests if stored else {}


async def undo_results(work: Work[Deps], undo: Undo) -> None:
    states = [(change, _digests(change.before), _digests(change.after)) for change in undo.changes]
    ids = {attempt for _, before, after in states for attempt in (*before, *after)}
    logged = await revisions_of(work, ids)
    latest = latest_revisions(logged)
    revisions = {(entry.id, entry.digest): entry for entry in logged}
    restored: dict[UUID, list[AttemptRevision]] = {}
    for change, before, after in states:
        if not all(_is_as_left(latest.get(key), after.get(key)) for key in (*before, *after)):
            undo.keep(change, _LATER_IMPORT)
            continue
        restored[change.id] = [
            revisions[key, before[key]]._replace(revision=latest[key].revision + 1)
            if key in before
            else latest[key].withdrawal()
            for key in {*before, *after}
            if key in latest
        ]
    await _keep_what_would_double(work, undo, restored, ids)
    entries = list(flatten(restored[key] for key in restored if key not in undo.kept))
    moved = (*entries, *(latest[entry.id] for entry in entries))
    dated = (DatedAnswer(entry.id, undo.record.courses[0], entry.at) for entry in moved)
    undo.cautions += answer_cautions(undo.ended, dated, "takes back")
    await append_revisions(work, entries)


def _is_as_left(entry: AttemptRevision | None, digest: int | None) -> bool:
    """Whether the attempt is as the import left it. With no digest, the import removed it."""
    if entry is None:
        return True
    return entry.withdrawn if digest is None else entry.digest == digest


async def _keep_what_would_double(
    work: Work, undo: Undo, restored: dict[UUID, list[AttemptRevision]], undone_attempts: set[UUID]
) -> None:
    """A later import may have brought a removed answer in again, as another attempt."""
    returning = [entry for entry in flatten(restored.values()) if not entry.withdrawn]
    if not returning:
        return
    exams = {entry.exam for entry in returning if entry.exam}
    files = {entry.file for entry in returning if entry.file}
    summaries = await store.files_of(work, undo.record.courses[0])
    exams.update(summary.exam for summary in summaries if summary.file in files)
    others = [
        answer.entry
        for answer in await store.imported_in(work, exams)
        if answer.entry.id not in undone_attempts
    ]
    names = await store.alias_meanings(work, [*returning, *others])

    def places(entries: Sequence[AttemptRevision]) -> set[Hashable]:
        return {
            (group, names[entry.student_alias], names[entry.item_alias])
            for entry in entries
            for group in (entry.exam, entry.file)
            if not entry.withdrawn
        }

    taken = places(others)
    changes = {change.id: change for change in undo.changes}
    for key, restoring in restored.items():
        if not taken.isdisjoint(places(restoring)):
            undo.keep(changes[key], _LATER_IMPORT)

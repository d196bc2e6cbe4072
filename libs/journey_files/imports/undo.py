"""Taking an import back. A preview does all that an undo does, and then rolls back."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic_core import to_json

from journey_contracts.formatting import counted
from journey_contracts.term_records import EndedTerm
from journey_files.imports import store
from journey_files.imports.schemas import ImportRecord, UndoReport, UndoStep
from journey_files.imports.store import StoredChange
from journey_runtime import Problem, Work
from journey_runtime.http import ADMIN, RequestContext, Rule, Window, require_confirmed

CHANGED_SINCE = "It has been changed since."
REMOVED_SINCE = "It has been removed since."


@dataclass
class Undo:
    """A service takes back each of the changes, or says with `keep` why it does not."""

    record: ImportRecord
    changes: list[StoredChange]
    """Those that are still in force. None is about an erased student."""
    zone: ZoneInfo
    in_use: Collection[str] = ()
    """What its kind's `find_in_use` has found."""
    ended: Sequence[EndedTerm] = ()
    """What its kind's `find_ended_terms` has found."""
    cautions: list[str] = field(default_factory=list)
    """What must be confirmed before it is applied."""
    kept: dict[UUID, str] = field(default_factory=dict)
    remarks: dict[UUID, str] = field(default_factory=dict)

    def of(self, what: str) -> list[StoredChange]:
        return [change for change in self.changes if change.what == what]

    def keep(self, change: StoredChange, reason: str = CHANGED_SINCE) -> None:
        """It can be undone later, once what stands in the way is gone."""
        self.kept[change.id] = reason

    def keep_all(self, changes: Collection[StoredChange], reason: str) -> None:
        for change in changes:
            self.keep(change, reason)

    def remark(self, change: StoredChange, remark: str) -> None:
        """For one that is taken back, but not simply to how it was."""
        self.remarks[change.id] = remark


@dataclass(frozen=True)
class ImportKind:
    name: str
    lock: Callable[[Work], Awaitable[None]]
    """The one that its imports hold, and that erasing a student holds."""
    undo: Callable[[Work[Any], Undo], Awaitable[None]]
    rule: Rule = ADMIN
    """Who may see and undo it. Faculty are held to their own courses."""
    find_in_use: Callable[[RequestContext, ImportRecord], Awaitable[Collection[str]]] | None = None
    """What other services have built upon. It runs first, as no work may wait for the network."""
    find_ended_terms: Callable[[RequestContext], Awaitable[Sequence[EndedTerm]]] | None = None
    """For a kind whose undo can change what an ended term shows."""


class _Previewed(Exception):
    def __init__(self, report: UndoReport) -> None:
        self.report = report


async def undo_import(
    ctx: RequestContext,
    kind: ImportKind,
    record: ImportRecord,
    window: Window,
    *,
    apply: bool,
    shown: str | None = None,
    confirm: bool = False,
) -> UndoReport:
    in_use = await kind.find_in_use(ctx, record) if kind.find_in_use else ()
    ended = await kind.find_ended_terms(ctx) if kind.find_ended_terms else ()
    try:
        async with ctx.work() as work:
            await kind.lock(work)
            changes = await store.changes_in_force(work, record.id)
            undo = Undo(record, changes, ctx.caller.zone, in_use, ended)
            if undo.changes:
                await kind.undo(work, undo)
            report = await _conclude(work, undo, window, shown)
            if not apply:
                raise _Previewed(report)
            require_confirmed(report.cautions, confirm)
            return report
    except _Previewed as previewed:
        return previewed.report.model_copy(update={"applied": False})


async def _conclude(work: Work, undo: Undo, window: Window, shown: str | None) -> UndoReport:
    record = undo.record
    changes = sorted(undo.changes, key=lambda change: change.id not in undo.kept)
    outcomes = [(change.id, change.id in undo.kept) for change in changes]
    effects = [outcomes, sorted(undo.remarks.items()), undo.cautions]
    fingerprint = sha256(to_json(effects)).hexdigest()[:32]
    taken_back = [change.id for change in changes if change.id not in undo.kept]
    # With nothing to take back, as when it is sent twice, there is nothing to refuse.
    if taken_back:
        if shown not in (None, fingerprint):
            detail = (
                "Nothing was undone. Something has changed since the preview, so the undo would "
                "now do other things than were shown. Look at the preview again."
            )
            raise Problem(409, "undo-outdated", detail)
        await store.mark_undone(work, record.id, taken_back, wholly=not undo.kept)
        _audit(work, record, len(taken_back), len(undo.kept))
    page = window.page_of(changes)
    return UndoReport(
        applied=True,
        taken_back=len(taken_back),
        staying=len(undo.kept),
        fingerprint=fingerprint,
        cautions=tuple(undo.cautions),
        items=[
            UndoStep(
                **dict(change),
                stays=undo.kept.get(change.id),
                undo_remark=undo.remarks.get(change.id),
            )
            for change in page.items
        ],
        next=page.next,
    )


def _audit(work: Work, record: ImportRecord, taken_back: int, staying: int) -> None:
    detail = f"{counted(taken_back, 'change')} taken back"
    detail += f", and {staying:,} left" if staying else ""
    course = record.courses[0] if len(record.courses) == 1 else None
    work.audit("import.undone", record.id, record.filename, course=course, detail=detail)

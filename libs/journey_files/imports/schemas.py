"""What the API says of imports."""

import operator
from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from journey_contracts.base import Model, Name
from journey_runtime.failures.problems import Fault


class Tally(Model):
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0


class Action(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"


class FieldChange(Model):
    name: str
    old: str | None
    new: str | None
    of_people: SkipJsonSchema[bool] = Field(default=False, exclude_if=operator.not_)
    """As it is stored, its values are people's ids. A reply has their names instead."""


class RowChange(Model):
    row: int
    """As a spreadsheet numbers it. 0 if no one row causes it."""
    what: str
    """The kind of thing, as in the report's counts."""
    label: str
    action: Action
    fields: tuple[FieldChange, ...]
    """Those that differ."""
    matched_to: UUID | None = None
    """The student whom the row was matched to."""
    matched_name: str | None = None
    remark: str | None = None
    to_confirm: str | None = None
    """Why it needs a confirmation of its own."""


class Match(Model):
    """A student or a question as the file names them, and what that was taken to mean."""

    row: int
    """The first that names it. 0 for a column's heading."""
    written: str
    matched_to: UUID | None = None
    """A student."""
    matched_name: str | None = None
    """The student's name, or a question's first words. Null if nothing was found."""


class Preview(Model):
    changes: tuple[RowChange, ...] = ()
    """From `offset` on. Those to confirm come first, and the first page has all of them."""
    offset: int = 0
    total_changes: int = 0
    matches: tuple[Match, ...] = ()
    """Only a dry run has them."""
    fingerprint: str | None = None
    """Send it as `shown`, and the import is refused if it would now do anything else."""
    cautions: tuple[str, ...] = ()
    """What needs confirming of the import as a whole."""
    confirmation: str | None = None
    """Set if anything needs confirming. The import is refused unless it is sent as `confirm`."""


class ImportReport(Preview):
    id: UUID | None = None
    """In the import history. Null for a dry run."""
    history: str | None = None
    """The part of the import history that lists it."""
    applied: bool
    """False for a dry run, which changes nothing."""
    sheet: str | None
    rows: int
    counts: dict[str, Tally]
    """By kind of thing."""
    ignored_columns: list[str]
    remarks: list[Fault]
    """What was left as it is, or is worth a look. The first 200."""


class ImportRecord(Model):
    id: UUID
    kind: str
    filename: str
    subjects: tuple[str, ...] = ()
    """For results, the titles of their exams."""
    sha256: str | None
    courses: tuple[UUID, ...]
    """Those that it was for, or that it changed."""
    imported_by: UUID | None
    imported_by_name: str | None = None
    imported_at: datetime
    counts: dict[str, Tally]
    total_changes: int
    """It still counts those that went when a student was erased."""
    status: Literal["applied", "partly_undone", "undone"]
    undone_by: UUID | None
    undone_by_name: str | None = None
    undone_at: datetime | None


class PastChange(RowChange):
    id: UUID
    undone: bool


class UndoStep(PastChange):
    stays: str | None = None
    """Why the undo leaves this change as it is. Null if it takes it back."""
    undo_remark: str | None = None


class UndoAsked(Model):
    shown: Name | None = None
    """The preview's `fingerprint`."""


class UndoReport(Model):
    applied: bool
    """False for a preview, which changes nothing."""
    taken_back: int
    staying: int
    fingerprint: str
    """Send it as `shown`, and the undo is refused if it would now do anything else."""
    cautions: tuple[str, ...] = ()
    """What it changes of terms that have ended. With any, the undo needs `confirm=true`."""
    items: list[UndoStep]
    """The import's changes that were still in force. Those that stay come first."""
    next: UUID | None
    """Pass it to the preview as `cursor` for the next page. Null on the last."""

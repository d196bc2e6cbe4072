from enum import StrEnum
from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name, Note
from journey_item_bank.exports.schemas import ExportPreview
from journey_item_bank.formats.entries import MOST_ITEMS

# Each request holds the bank's lock, and review takes no more decisions at once.
MOST_APPLIED = 500
MOST_TAGS = 50


class BulkAction(StrEnum):
    APPROVE = "approve"
    TAG = "tag"
    UNTAG = "untag"
    RELEASE = "release"
    """For practice."""
    SECURE = "secure"
    """For exams only."""
    RETIRE = "retire"
    RESTORE = "restore"
    FIND_CONCEPTS = "find_concepts"
    """From an imported question's words. Its past answers then count for those concepts."""


class SelectedItem(Model):
    item: UUID
    version: int
    """The version that you were shown."""
    etag: Name | None = None
    """From the dry run. If the item has changed since, it is left."""


class ItemSelection(Model):
    items: tuple[SelectedItem, ...] = Field(min_length=1, max_length=MOST_ITEMS)


class BulkRequest(ItemSelection):
    action: BulkAction
    tags: tuple[Name, ...] = Field(default=(), max_length=MOST_TAGS)
    """To add or to take off."""
    reason: Note | None = None
    """For the audit log. Retiring needs one."""
    apply: bool = False
    """Without it, this is a dry run."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.action in (BulkAction.TAG, BulkAction.UNTAG) and not self.tags:
            raise ValueError("name at least one tag")
        if self.apply and self.action is BulkAction.RETIRE and not self.reason:
            raise ValueError("say why they are retired")
        if self.apply and len(self.items) > MOST_APPLIED:
            raise ValueError(f"apply it to at most {MOST_APPLIED} questions at a time")
        return self


class TakenItem(SelectedItem):
    name: str
    task: UUID
    note: str | None = None
    """What else the action does in its case."""


class LeftItem(Model):
    item: UUID
    name: str
    reason: str


class BulkReport(Model):
    taken: list[TakenItem]
    """Those that it acts on or, in a dry run, would act on."""
    left: list[LeftItem]
    status_url: str | None = None
    """Approvals take effect a moment later. This lists their decisions."""


class SelectionExport(ExportPreview):
    left: list[LeftItem]

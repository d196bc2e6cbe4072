"""What an import of questions tells its sender."""

from typing import Literal
from uuid import UUID

from journey_contracts.appraisals import Finding
from journey_contracts.base import Model
from journey_contracts.items import ItemText, ItemUse
from journey_files.imports.schemas import Preview
from journey_item_bank.formats.entries import Skipped
from journey_item_bank.imports.plan import Change


class ImportedItem(Model):
    id: str | None
    """As the file has it."""
    place: str
    item: UUID | None
    """Null for what a dry run would add."""
    change: Change
    """`outdated` is an export of an older version, which is left alone."""
    findings: tuple[Finding, ...]
    """Duplicates are looked for afterwards."""
    remarks: tuple[str, ...]
    """What could not be read faithfully. With any, it is never approved in bulk."""
    notes: tuple[str, ...] = ()
    """What else is good to know of how it was taken."""
    key_doubt: str | None = None
    """Why it is a draft that needs a key, if it is."""
    question: ItemText | None = None
    """As it will be in the bank. A dry run gives it for the `changes` that it lists."""
    category: str = ""
    tags: tuple[str, ...] = ()


class ItemImport(Preview):
    id: UUID | None
    status_url: str | None
    status: Literal["dry_run", "examining", "queued", "failed"]
    """Once `queued`, its review tasks have this import's id as their `document`."""
    course: UUID | None = None
    use: ItemUse | None = None
    """Of the items that are new."""
    waiting: int = 0
    """The items that are still to be examined."""
    problem: str | None = None
    filename: str
    counts: dict[Change, int]
    items: list[ImportedItem]
    skipped: list[Skipped]
    remarks: list[str]
    """On the file as a whole, such as where its keys were taken from."""

"""What a file's question would do to the bank, and how a dry run shows that."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, Self
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.items import LETTERS, ItemContent, ItemStatus, ItemUse
from journey_contracts.phrasing import counted, shortened
from journey_files.imports.changes import Cells, Changes
from journey_item_bank.formats.entries import Entry
from journey_item_bank.imports.matching import content_of, digest_of, is_other_question
from journey_item_bank.versions import Version

QUESTIONS = "questions"
Change = Literal["added", "changed", "unchanged", "outdated"]

_ROW = re.compile(r"row (\d+)", re.IGNORECASE)


class FiledQuestion(Model):
    """What an import can change of an item."""

    item: UUID
    version: int
    status: ItemStatus = ItemStatus.DRAFT
    content: ItemContent
    use: ItemUse
    category: str
    tags: tuple[str, ...]
    import_digest: UUID | None = None

    @classmethod
    def of(cls, version: Version) -> Self:
        return cls(**dict(version), status=version.status)

    def cells(self) -> Cells:
        content = self.content
        lettered = dict(zip(LETTERS, content.options, strict=False))
        images = [image.id.hex[:6] for image in content.all_images]
        return {
            "Stem": content.stem,
            **{f"Option {letter}": option.text for letter, option in lettered.items()},
            "Key": [f"{key}. {option.text}" for key, option in lettered.items() if option.correct],
            **{f"Reason for {letter}": option.reason for letter, option in lettered.items()},
            "Rationale": content.rationale,
            "Images": f"{counted(len(images), 'image')} ({', '.join(images)})" if images else None,
            "Category": self.category,
            "Tags": self.tags,
            "For": "practice" if self.use is ItemUse.PRACTICE else "exams",
        }


@dataclass(frozen=True)
class Planned:
    entry: Entry
    held: Version | None
    change: Change
    after: FiledQuestion

    def record(self, changes: Changes) -> None:
        before = FiledQuestion.of(self.held) if self.held and self.change != "added" else None
        row = _ROW.search(self.entry.place)
        is_new_version = before is not None and before.version != self.after.version
        is_in_use = before is not None and before.status is ItemStatus.APPROVED
        changes.record(
            *(QUESTIONS, before, self.after, FiledQuestion.cells),
            key=self.after.item,
            label=f"{self._name}: {shortened((before or self.after).content.stem, 80)}",
            row=int(row[1]) if row else 0,
            remark="The approved version stays in use until this one is approved."
            if is_new_version and is_in_use
            else None,
            to_confirm=self._doubt if is_new_version else None,
        )

    @property
    def _is_export(self) -> bool:
        return self.held is not None and self.entry.id == str(self.held.item)

    @property
    def _name(self) -> str:
        return self.entry.place if self._is_export else self.entry.label

    @property
    def _doubt(self) -> str | None:
        held = self.held
        assert held is not None
        if is_other_question(held.content, self.after.content):
            return "It gets wholly other words, so another question takes this one's place."
        if not held.is_live:
            return f"This question was {held.status}. The file brings it back as a draft."
        has_seen_edit = self._is_export and self.entry.version == held.version
        if held.edited_by and not held.imported_in and not has_seen_edit:
            return "A teacher has edited this question here. The file overwrites the edit."
        return None


def plan(
    entry: Entry,
    held: Version | None,
    new_id: UUID,
    use: ItemUse,
    undone: Collection[UUID],
) -> Planned:
    """`undone` has the items whose adding was undone. Those come back as new."""
    if held is None or (held.item in undone and held.standing is ItemStatus.RETIRED):
        new = FiledQuestion(
            item=held.item if held else new_id,
            version=held.version + 1 if held else 1,
            content=content_of(entry.item),
            use=use,
            category=entry.category,
            tags=entry.tags,
            import_digest=digest_of(entry),
        )
        return Planned(entry, held, "added", new)
    before = FiledQuestion.of(held)
    if held.import_digest == digest_of(entry):
        return Planned(entry, held, "unchanged", before)
    if entry.id == str(held.item) and (entry.version or held.version) < held.version:
        return Planned(entry, held, "outdated", before)
    stated = {
        "content": content_of(entry.item, held.content),
        "category": entry.category or held.category,
        "tags": tuple(dict.fromkeys((*held.tags, *entry.tags))),
    }
    after = before.model_copy(update=stated)
    if after == before:
        return Planned(entry, held, "unchanged", before)
    if after.content != before.content:
        after = after.model_copy(update={"version": held.version + 1, "status": ItemStatus.DRAFT})
    after = after.model_copy(update={"import_digest": digest_of(entry)})
    return Planned(entry, held, "changed", after)

"""What a file's question would do to the bank, and how a dry run shows that."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.formatting import counted, listed, shortened
from journey_contracts.items import LETTERS, ItemStatus, ItemText, ItemUse
from journey_contracts.rich_text import inlines
from journey_files.imports.changes import Cells, Changes
from journey_item_bank.formats.entries import FileEntry
from journey_item_bank.formats.rich_text import rich_blocks, text_parts
from journey_item_bank.imports.matching import digest_of, is_other_question
from journey_item_bank.imports.merge import merged, without_stale_reasons
from journey_item_bank.items.content import Content, content_of, key_text, why_no_key
from journey_item_bank.items.version import Version

QUESTIONS = "questions"
Change = Literal["added", "changed", "unchanged", "outdated"]

_ROW = re.compile(r"row (\d+)", re.IGNORECASE)
_FORMS = {"table": "a table", "list_item": "a list", "formula": "a formula"}
_KEY_KEPT = "The file changes its words and gives no key, so the earlier key was kept."
_STAYS_IN_USE = "The approved version stays in use until this one is approved."
_EXAMS_KEEP_KEY = "Exams that hold it keep the old key, and are named when you approve it."
_OUTDATED = (
    "The file has version {}, and the bank has version {} by now. The bank's stays as it is. "
    "To change it by file, export it again."
)
_RESEMBLES = (
    "The bank has a question with the same options and similar words, which stays: “{}”. "
    "If this one replaces it, retire that one."
)


class FiledQuestion(Model):
    """What an import can change of an item."""

    item: UUID
    version: int
    status: ItemStatus = ItemStatus.DRAFT
    content: Content
    remarks: tuple[str, ...] = ()
    use: ItemUse
    category: str
    tags: tuple[str, ...]
    import_digest: UUID | None = None

    @classmethod
    def of(cls, version: Version) -> Self:
        return cls(**dict(version), status=version.status)

    def cells(self, before: "FiledQuestion | None" = None) -> Cells:
        content = self.content
        earlier = before.content if before else None
        lettered = dict(zip(LETTERS, content.options, strict=False))
        return {
            "Stem": content.stem,
            **{f"Option {letter}": option.text for letter, option in lettered.items()},
            "Key": [f"{key}. {option.text}" for key, option in lettered.items() if option.correct],
            **{f"Reason for {letter}": option.reason for letter, option in lettered.items()},
            "Rationale": content.rationale,
            "Images": _images(content, earlier),
            "Formatting": _formatting(content, earlier),
            "Option columns": content.option_columns,
            "Shared case": f"its question {content.case.position}" if content.case else None,
            "To check": self.remarks,
            "Category": self.category,
            "Tags": self.tags,
            "For": "practice" if self.use is ItemUse.PRACTICE else "exams",
        }


@dataclass(frozen=True)
class QuestionPlan:
    entry: FileEntry
    stored: Version | None
    change: Change
    after: FiledQuestion
    notes: tuple[str, ...] = ()

    def beside(self, lookalike: Version | None) -> Self:
        if lookalike is None:
            return self
        note = _RESEMBLES.format(shortened(lookalike.content.stem, 120))
        return replace(self, notes=(*self.notes, note))

    def record(self, changes: Changes) -> None:
        before = FiledQuestion.of(self.stored) if self.stored and self.change != "added" else None
        row = _ROW.search(self.entry.place)
        is_new_version = before is not None and before.version != self.after.version
        is_in_use = before is not None and before.status is ItemStatus.APPROVED
        changes.record(
            *(QUESTIONS, before, self.after, lambda question: question.cells(before)),
            key=self.after.item,
            label=f"{self._name}: {shortened((before or self.after).content.stem, 80)}",
            row=int(row[1]) if row else 0,
            remark=self._effect if is_new_version and is_in_use else None,
            to_confirm=self._doubt if is_new_version else None,
        )

    @property
    def _name(self) -> str:
        return self.entry.place if _is_export(self.entry, self.stored) else self.entry.label

    @property
    def _effect(self) -> str:
        assert self.stored is not None
        is_same_key = key_text(self.stored.content) == key_text(self.after.content)
        return _STAYS_IN_USE if is_same_key else f"{_STAYS_IN_USE} {_EXAMS_KEEP_KEY}"

    @property
    def _doubt(self) -> str | None:
        stored = self.stored
        assert stored is not None
        if is_other_question(stored.content, self.after.content):
            return "It gets wholly other words, so another question takes this one's place."
        if not stored.is_live:
            return f"This question was {stored.status}. The file brings it back as a draft."
        has_seen_edit = _is_export(self.entry, stored) and self.entry.version == stored.version
        if stored.edited_by and not stored.imported_in and not has_seen_edit:
            return "A teacher has edited this question here. The file overwrites the edit."
        return None


@dataclass(frozen=True)
class ImportPlanner:
    import_id: UUID
    use: ItemUse
    """For the items that are new."""
    undone: Collection[UUID]
    """The items whose adding was undone. Those come back as new."""
    case_ids: Mapping[UUID, UUID]
    holds_rich_text: bool

    def plan(self, entry: FileEntry, stored: Version | None) -> QuestionPlan:
        digest = digest_of(entry)
        entry = self._in_its_case(entry, stored)
        if stored is None or (stored.item in self.undone and stored.standing is ItemStatus.RETIRED):
            new = FiledQuestion(
                item=stored.item if stored else derived_id(self.import_id, entry.place),
                version=stored.version + 1 if stored else 1,
                content=content_of(entry.item, entry.key_doubt),
                remarks=entry.remarks,
                use=self.use,
                category=entry.category,
                tags=entry.tags,
                import_digest=digest,
            )
            return QuestionPlan(entry, stored, "added", new)
        before = FiledQuestion.of(stored)
        if _is_export(entry, stored) and (entry.version or stored.version) < stored.version:
            if stored.import_digest == digest:
                return QuestionPlan(entry, stored, "unchanged", before)
            stem = shortened(stored.content.stem, 80)
            note = f"“{stem}” {_OUTDATED.format(entry.version, stored.version)}"
            return QuestionPlan(entry, stored, "outdated", before, (note,))
        after, notes = self._updated(entry, stored, digest)
        if after == before:
            return QuestionPlan(entry, stored, "unchanged", before, notes)
        if (after.content, after.remarks) != (before.content, before.remarks):
            next_draft = {"version": stored.version + 1, "status": ItemStatus.DRAFT}
            after = after.model_copy(update=next_draft)
        after = after.model_copy(update={"import_digest": digest})
        return QuestionPlan(entry, stored, "changed", after, notes)

    def _in_its_case(self, entry: FileEntry, stored: Version | None) -> FileEntry:
        if entry.item.case is None:
            return entry
        case = entry.item.case.model_copy(update={"id": self.case_ids[entry.item.case.id]})
        earlier = stored.content.case if stored and _is_export(entry, stored) else None
        # An export may hold only some of a case's questions, and count them afresh.
        shared = earlier if earlier and earlier.id == case.id else case
        return replace(entry, item=entry.item.model_copy(update={"case": shared}))

    def _updated(
        self, entry: FileEntry, stored: Version, digest: UUID
    ) -> tuple[FiledQuestion, tuple[str, ...]]:
        """With notes on what was not taken from the file."""
        before = FiledQuestion.of(stored)
        changes: dict[str, object] = {}
        is_export = _is_export(entry, stored)
        # An earlier reader may have lost the same part, and said nothing.
        is_imported_draft = stored.status is ItemStatus.DRAFT and stored.imported_in
        if is_imported_draft and not (stored.remarks or is_export):
            changes["remarks"] = entry.remarks
        lacks_key = len(entry.item.keyed) != 1 and not stored.needs_key
        cause = why_no_key(entry.item, entry.key_doubt) if lacks_key else ""
        notes: tuple[str, ...] = (f"{cause} The bank's key stays.",) if lacks_key else ()
        if stored.import_digest == digest:
            return before.model_copy(update=changes), notes
        content = merged(entry, stored.content, self.holds_rich_text)
        if content is None:
            left = f"{cause} The bank's key is none of its options, so the question stays as it is."
            return before, (left,)
        if content != stored.content:
            # An export only repeats the bank's explanations, and whatever was misread before.
            content, cleared = without_stale_reasons(
                content, stored.content, None if is_export else entry.item
            )
            if cleared:
                notes += (f"Cleared, as written for other options: {listed(cleared)}.",)
            is_unchecked = is_export and stored.status is not ItemStatus.APPROVED
            remarks = (*(stored.remarks if is_unchecked else ()), *entry.remarks)
            if lacks_key and _words(content) != _words(stored.content):
                remarks += (_KEY_KEPT,)
            changes |= {"content": content, "remarks": tuple(dict.fromkeys(remarks))}
        changes["category"] = entry.category or stored.category
        changes["tags"] = tuple(dict.fromkeys((*stored.tags, *entry.tags)))
        return before.model_copy(update=changes), notes


def _is_export(entry: FileEntry, stored: Version | None) -> bool:
    return stored is not None and entry.id == str(stored.item)


def _words(item: ItemText) -> tuple[str, ...]:
    return item.stem, *(option.text for option in item.options)


def _images(item: ItemText, before: ItemText | None) -> str | None:
    images = [image.id for image in item.all_images]
    if not images:
        return None
    earlier = [image.id for image in before.all_images] if before else []
    is_swapped = len(earlier) == len(images) and earlier != images
    return counted(len(images), "image") + (", not as before" if is_swapped else "")


def _formatting(item: ItemText, before: ItemText | None) -> str | None:
    """Names the kinds of formatting, and says if they have changed under the same words."""
    blocks = rich_blocks(item)
    if not blocks:
        return None
    types = {block.type for block in blocks} | {inline.type for inline in inlines(blocks)}
    named = ["formatted text", *(name for kind, name in _FORMS.items() if kind in types)]
    pairs = zip(text_parts(item), text_parts(before) if before else (), strict=False)
    if any(plain == old_plain and rich != old for (plain, rich), (old_plain, old) in pairs):
        named.append("not as before")
    return ", ".join(named)

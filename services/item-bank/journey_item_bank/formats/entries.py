"""What every format is read into, and written from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.items import (
    LETTERS,
    LONGEST_STEM,
    MOST_IMAGES,
    MOST_ITEM_BYTES,
    MOST_OPTION_COLUMNS,
    Image,
    ItemText,
    Option,
    SharedCase,
    row_text,
    with_placed,
)
from journey_contracts.rich_text import RichText, plain_text, unless_plain
from journey_files.documents.model import Picture, Unread
from journey_files.text.characters import tidy
from journey_files.text.decoding import Decoded
from journey_item_bank.formats.images import ImageFile
from journey_item_bank.formats.rich_text import (
    RichTextReader,
    Source,
    is_figure,
    split_stem,
    without_last_images,
)
from journey_runtime.failures import HopelessInPrivate

MOST_ITEMS = 5_000
_MOST_REMARKS = 20
_LONGEST_NAME = 255
_LONGEST_PART = 4000
_OWN_TITLE = re.compile(r"(?P<id>.+) v(?P<version>\d{1,6})")


class UnreadableItems(HopelessInPrivate):
    """The file as a whole can't be read."""


@dataclass(frozen=True)
class FileEntry:
    id: str | None
    """None where the file gives a question no more than a number."""
    place: str
    """Where it stands in its file, such as "row 4"."""
    item: ItemText
    version: int | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    """What may have been read wrongly. A person has to check it, so it is not approved in bulk."""
    key_doubt: str | None = None
    """Why what the file gives as the key was not taken."""
    notes: tuple[str, ...] = ()
    """What is good to know of how it was read, and casts no doubt on it."""

    @property
    def label(self) -> str:
        return self.id or self.place

    @property
    def title(self) -> str:
        return self.label if self.version is None else f"{self.label} v{self.version}"

    def identifier(self, number: int) -> str:
        """Its id where XML allows that as a name, and otherwise one made from its place."""
        if re.fullmatch(r"[A-Za-z_][\w.-]*", self.label, re.ASCII):
            return self.label
        return f"item{number}-" + re.sub(r"[^\w.-]", "_", self.label, flags=re.ASCII)

    @property
    def incomplete(self) -> str | None:
        """Why it is no question, whatever its key."""
        if not self.item.lead_in:
            return "It has no stem."
        return "It has fewer than two options." if len(self.item.options) < 2 else None

    @property
    def unfit(self) -> str | None:
        """Why it can't be used as a single-best-answer question, if it can't."""
        if self.incomplete:
            return self.incomplete
        if len(self.item.keyed) > 1:
            return f"It marks {len(self.item.keyed)} options as right."
        return None if self.item.keyed else self.key_doubt or "It marks no option as right."


class Skipped(Model):
    id: str | None
    place: str
    reason: str


@dataclass
class ItemFile:
    entries: list[FileEntry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    images: dict[UUID, ImageFile] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    """On the file as a whole, such as where its keys were taken from."""
    holds_rich_text: bool = False
    """Its format has formatting, so a question without any is meant to be plain."""
    stated_cases: set[UUID] = field(default_factory=set)
    """The shared cases that it names by our ids."""

    @property
    def next_place(self) -> str:
        return f"question {len(self.entries) + len(self.skipped) + 1}"

    def remark(self, text: str) -> None:
        if text not in self.remarks and len(self.remarks) < _MOST_REMARKS:
            self.remarks.append(text)

    def warn_of_encoding(self, decoded: Decoded, part: str | None = None) -> None:
        """`part` is the path of a text file within a package."""
        if warning := decoded.warning:
            self.remark(f"{tidy(part)[-80:]}: {warning}" if part else warning)

    def skip(self, id: str | None, place: str, reason: str) -> None:
        self.make_room()
        self.skipped.append(Skipped(id=_name(id), place=place, reason=reason))

    def skip_type(self, id: str | None, place: str, kind: str) -> None:
        kind = tidy(kind)[:60]
        self.skip(id, place, f"Its type is “{kind}”. Only single-answer choices are read.")

    def skip_unfit(self, *, keep_unkeyed: bool = False) -> None:
        """A key is never guessed. The bank keeps a question without one, as a draft."""
        fit = []
        for entry in self.entries:
            if reason := entry.incomplete if keep_unkeyed else entry.unfit:
                self.skipped.append(Skipped(id=entry.id, place=entry.place, reason=reason))
            else:
                fit.append(entry)
        self.entries = fit

    def settle_cases(self) -> None:
        """A case that only one question has is that question's vignette."""
        sizes = Counter(entry.item.case.id for entry in self.entries if entry.item.case)
        for place, entry in enumerate(self.entries):
            case = entry.item.case
            if case and sizes[case.id] == 1 and case.id not in self.stated_cases:
                item = entry.item.model_copy(update={"case": None})
                self.entries[place] = replace(entry, item=item)

    def make_room(self) -> None:
        if len(self.entries) + len(self.skipped) >= MOST_ITEMS:
            raise UnreadableItems(f"The file has over {MOST_ITEMS:,} questions. Split it.")


class SharedText:
    """A passage that several questions share. Give the same one to each of their drafts."""

    def __init__(self, file: ItemFile, source: Source) -> None:
        reader = RichTextReader(file.images)
        self.text = reader.read(source)
        self.remarks = reader.remarks
        stored = "".join(block.model_dump_json() for block in self.text)
        if len(plain_text(self.text)) > LONGEST_STEM or len(stored) > MOST_ITEM_BYTES:
            self.text = ()
            self.remarks.append("Its case was left out, as it is too long for a question.")
        self._id = derived_id("case", stored)
        self._size = 0

    def next_place(self) -> SharedCase:
        self._size += 1
        return SharedCase(id=self._id, position=self._size)


class EntryDraft:
    """One question while it is being read. Each text is plain, or the blocks of a reader."""

    def __init__(self, file: ItemFile, place: str, id: str | None = None) -> None:
        self._reader = RichTextReader(file.images)
        self.file = file
        self.place = place
        self.id = id
        self.version: int | None = None
        self.stem: Source = ""
        """Its last paragraph is the lead-in. Under a `vignette` or a `case`, all of it is."""
        self.vignette: Source | None = None
        self.case: SharedText | None = None
        self.stated_case: SharedCase | None = None
        """What one of our exports says of the case that its `vignette` is."""
        self.images: list[Image] = []
        """Attached to the stem, and in no place in it."""
        self.keeps_images_placed = False
        """Otherwise those before the lead-in or after an option are attached, and show there."""
        self.option_columns: Sequence[str] = ()
        self.options: list[Option] = []
        self.rationale: Source = ""
        self.category = ""
        self.tags: list[str] = []
        self.remarks = self._reader.remarks
        self.notes: list[str] = []
        self.key_doubt: str | None = None

    def entitle(self, title: str) -> None:
        """Our exports put the version after the id."""
        versioned = _OWN_TITLE.fullmatch(title := tidy(title))
        self.id = versioned["id"] if versioned else title or None
        self.version = int(versioned["version"]) if versioned else None

    def add_option(
        self, text: Source, correct: bool = False, reason: Source = "", images: Iterable[Image] = ()
    ) -> None:
        rich_text, last_images = self._detached(self._reader.read(text))
        rich_reason = self._reader.read(reason)
        self.options.append(
            Option(
                text=plain_text(rich_text),
                correct=correct,
                reason=plain_text(rich_reason),
                images=with_placed([*last_images, *images], [rich_text]),
                rich_text=unless_plain(rich_text),
                rich_reason=unless_plain(rich_reason),
            )
        )

    def add_option_row(
        self, cells: Iterable[Source], reason: Source = "", images: Iterable[Image] = ()
    ) -> None:
        """An option with an entry for each of the `option_columns`, which are set first."""
        entries = [self._reader.read(cell) for cell in cells]
        texts = tuple(tidy(plain_text(entry)) for entry in entries)
        self.add_option("", reason=reason, images=with_placed(images, entries))
        row = {"text": row_text(self._columns, texts), "cells": texts}
        self.options[-1] = self.options[-1].model_copy(update=row)

    def mark_key(self, *places: int) -> None:
        for place in places:
            self.options[place] = self.options[place].model_copy(update={"correct": True})

    def mark_best(self, credits: Sequence[float]) -> None:
        """By what each option scores."""
        best = max(credits, default=0)
        self.mark_key(*(at for at, credit in enumerate(credits) if credit == best > 0))
        if any(0 < credit < best for credit in credits):
            self.remarks.append("Partial credit for another option was dropped.")

    def attach(self, figure: Picture | Unread) -> list[Image]:
        """The image, or else none and a remark."""
        if isinstance(figure, Unread):
            self.remarks.append(figure.reason)
            return []
        image = self._reader.image(figure)
        return [Image(id=image.id, alt=image.alt)] if image else []

    def finish(self) -> None:
        item = self._item()
        if _size(item) > MOST_ITEM_BYTES:
            self.remarks.append("It is too long to keep its formatting, and is plain text.")
            item = _without_formatting(item)
        if excess := _excess(item):
            self.file.skip(self.id, self.place, f"It has more than {excess}.")
            return
        self.file.make_room()
        self.file.entries.append(
            FileEntry(
                id=_name(self.id),
                place=self.place,
                item=item,
                version=self.version,
                category=_name(self.category) or "",
                tags=tuple(dict.fromkeys(filter(None, map(_name, self.tags))))[:50],
                remarks=tuple(dict.fromkeys(self.remarks))[:10],
                key_doubt=self.key_doubt,
                notes=tuple(dict.fromkeys(self.notes))[:10],
            )
        )

    @property
    def _columns(self) -> tuple[str, ...]:
        return tuple(
            _name(heading) or f"Column {number}"
            for number, heading in enumerate(self.option_columns, 1)
        )

    def _detached(self, text: RichText) -> tuple[RichText, list[Image]]:
        return (text, []) if self.keeps_images_placed else without_last_images(text)

    def _item(self) -> ItemText:
        lead_in = self._reader.read(self.stem)
        vignette = self._reader.read(self.vignette or "")
        case = self.stated_case
        self.remarks += self.case.remarks if self.case else []
        if case:
            self.file.stated_cases.add(case.id)
        elif self.case and self.case.text:
            lead_in = vignette + lead_in
            vignette = self.case.text
            case = self.case.next_place()
        if (self.vignette is None and not case) or not plain_text(lead_in):
            vignette, lead_in = split_stem(vignette + lead_in)
            case = None
        attached: list[Image] = []
        if case is None:
            vignette, attached = self._detached(vignette)
        while not self.keeps_images_placed and is_figure(lead_in[:1]) and lead_in[1:]:
            attached += with_placed((), [lead_in[:1]])
            lead_in = lead_in[1:]
        rationale = self._reader.read(self.rationale)
        return ItemText(
            vignette=plain_text(vignette),
            lead_in=plain_text(lead_in),
            options=tuple(self.options),
            rationale=plain_text(rationale),
            images=with_placed([*attached, *self.images], [vignette, lead_in]),
            rich_vignette=unless_plain(vignette),
            rich_lead_in=unless_plain(lead_in),
            rich_rationale=unless_plain(rationale),
            option_columns=self._columns,
            case=case,
        )


def _without_formatting(item: ItemText) -> ItemText:
    options = tuple(
        option.model_copy(update={"rich_text": None, "rich_reason": None})
        for option in item.options
    )
    twins = dict.fromkeys(("rich_vignette", "rich_lead_in", "rich_rationale"))
    return item.model_copy(update=twins | {"options": options})


def _excess(item: ItemText) -> str | None:
    parts = [text for option in item.options for text in (option.text, option.reason)]
    longest_part = max(map(len, [item.rationale, *parts]))
    limits = (
        (len(item.options), len(LETTERS), "options"),
        (len(item.option_columns), MOST_OPTION_COLUMNS, "columns of options"),
        (len(item.all_images), MOST_IMAGES, "images"),
        (len(item.stem), LONGEST_STEM, "characters in its stem"),
        (longest_part, _LONGEST_PART, "characters in an option or a rationale"),
        (_size(item), MOST_ITEM_BYTES, "bytes of text"),
    )
    return next((f"{most:,} {what}" for size, most, what in limits if size > most), None)


def _size(item: ItemText) -> int:
    return len(item.model_dump_json().encode())


def _name(text: str | None) -> str | None:
    return tidy(text or "")[:_LONGEST_NAME] or None


def tidy_lines(text: str) -> str:
    """With single spaces, and at most one empty line in a row."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(tidy, text.splitlines()))).strip()


Images = Mapping[UUID, ImageFile]

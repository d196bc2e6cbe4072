"""What every format is read into, and written from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.items import (
    LETTERS,
    LONGEST_STEM,
    MOST_IMAGES,
    MOST_ITEM_BYTES,
    Image,
    ItemText,
    Option,
)
from journey_files.characters import tidy
from journey_item_bank.formats.images import ImageFile, NoImage, image_file
from journey_runtime.failures import HopelessInPrivate

MOST_ITEMS = 5_000
_LONGEST_NAME = 255
_LONGEST_PART = 4000
_OWN_TITLE = re.compile(r"(?P<id>.+) v(?P<version>\d{1,6})")


class UnreadableItems(HopelessInPrivate):
    """The file as a whole can't be read."""


@dataclass(frozen=True)
class Entry:
    id: str | None
    """None where the file gives a question no more than a number."""
    place: str
    """Where it stands in its file, such as "row 4"."""
    item: ItemText
    version: int | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    """What was lost in reading it."""
    key_doubt: str | None = None
    """Why what the file gives as the key was not taken."""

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
    def unfit(self) -> str | None:
        """Why it can't be kept as a single-best-answer question, if it can't."""
        if not self.item.stem:
            return "It has no stem."
        if len(self.item.options) < 2:
            return "It has fewer than two options."
        if len(self.item.keyed) > 1:
            return f"It marks {len(self.item.keyed)} options as right."
        return None if self.item.keyed else self.key_doubt or "It marks no option as right."


class Skipped(Model):
    id: str | None
    place: str
    reason: str


@dataclass
class ItemFile:
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    images: dict[UUID, ImageFile] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def skip(self, id: str | None, place: str, reason: str) -> None:
        self.make_room()
        self.skipped.append(Skipped(id=_name(id), place=place, reason=reason))

    def skip_type(self, id: str | None, place: str, kind: str) -> None:
        kind = tidy(kind)[:60]
        self.skip(id, place, f"Its type is “{kind}”. Only single-answer choices are read.")

    def skip_unfit(self) -> None:
        """Leaves only what the bank can keep. A key is never guessed."""
        unfit = ((entry, entry.unfit) for entry in self.entries)
        self.skipped += [Skipped(id=it.id, place=it.place, reason=why) for it, why in unfit if why]
        self.entries = [entry for entry in self.entries if not entry.unfit]

    def make_room(self) -> None:
        if len(self.entries) + len(self.skipped) >= MOST_ITEMS:
            raise UnreadableItems(f"The file has over {MOST_ITEMS:,} questions. Split it.")


class Draft:
    """One question while it is being read."""

    def __init__(self, file: ItemFile, place: str, id: str | None = None) -> None:
        self.file = file
        self.place = place
        self.id = id
        self.version: int | None = None
        self.stem = ""
        self.images: list[Image] = []
        self.options: list[Option] = []
        self.rationale = ""
        self.category = ""
        self.tags: list[str] = []
        self.remarks: list[str] = []
        self.key_doubt: str | None = None

    def entitle(self, title: str) -> None:
        """Our exports put the version after the id."""
        own = _OWN_TITLE.fullmatch(title := tidy(title))
        self.id, self.version = (own["id"], int(own["version"])) if own else (title or None, None)

    def add_option(
        self, text: str, correct: bool = False, reason: str = "", images: Iterable[Image] = ()
    ) -> None:
        self.options.append(
            Option(text=even(text), correct=correct, reason=even(reason), images=tuple(images))
        )

    def mark_key(self, *places: int) -> None:
        for place in places:
            self.options[place] = self.options[place].model_copy(update={"correct": True})

    def mark_best(self, credits: Sequence[float]) -> None:
        """By what each option scores."""
        best = max(credits, default=0)
        self.mark_key(*(at for at, credit in enumerate(credits) if credit == best > 0))
        if any(0 < credit < best for credit in credits):
            self.remarks.append("Partial credit for another option was dropped.")

    def attach(self, name: str, data: bytes | None, alt: str = "") -> list[Image]:
        name = tidy(name)[-80:]
        if data is None:
            self.remarks.append(f"The image “{name}” is not in the file.")
            return []
        try:
            image = image_file(data)
        except NoImage as fault:
            self.remarks.append(f"“{name}” was left out: {fault}")
            return []
        self.file.images[image.id] = image
        return [Image(id=image.id, alt=tidy(alt)[:_LONGEST_PART])]

    def finish(self) -> None:
        vignette, _, lead_in = even(self.stem).rpartition("\n\n")
        item = ItemText(
            vignette=vignette,
            lead_in=lead_in,
            options=tuple(self.options),
            rationale=even(self.rationale),
            images=tuple(self.images),
        )
        if excess := _excess(item):
            self.file.skip(self.id, self.place, f"It has more than {excess}.")
            return
        self.file.make_room()
        self.file.entries.append(
            Entry(
                _name(self.id),
                self.place,
                item,
                self.version,
                _name(self.category) or "",
                tuple(dict.fromkeys(filter(None, map(_name, self.tags))))[:50],
                tuple(dict.fromkeys(self.remarks))[:10],
                self.key_doubt,
            )
        )


def _excess(item: ItemText) -> str | None:
    parts = [item.rationale, *(text for it in item.options for text in (it.text, it.reason))]
    limits = (
        (len(item.options), len(LETTERS), "options"),
        (len(item.all_images), MOST_IMAGES, "images"),
        (len(item.stem), LONGEST_STEM, "characters in its stem"),
        (max(map(len, parts)), _LONGEST_PART, "characters in an option or a rationale"),
        (len(item.model_dump_json().encode()), MOST_ITEM_BYTES, "bytes of text"),
    )
    return next((f"{most:,} {what}" for size, most, what in limits if size > most), None)


def _name(text: str | None) -> str | None:
    return tidy(text or "")[:_LONGEST_NAME] or None


def even(text: str) -> str:
    """With single spaces, and at most one empty line in a row."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(tidy, text.splitlines()))).strip()


Images = Mapping[UUID, ImageFile]

"""Questions in ExamSoft's order: the title and the stem, the rationale, and then the options."""

import re
from collections.abc import Iterable, Sequence

from journey_contracts.items import LETTERS, Image, ItemText, only_attached
from journey_contracts.rich_text import PlacedImage, RichText, from_plain
from journey_files.text.characters import tidy
from journey_item_bank.formats.entries import FileEntry, Images
from journey_item_bank.formats.numbered.own_export import case_reference
from journey_item_bank.formats.rich_text import as_rich
from journey_item_bank.formats.word.body import WordBody
from journey_item_bank.formats.word.styles import WordStyle

_LAYOUT_SIGN = re.compile(r"(?<=\d)(?=[.)](?:\s|$))|(?=:)")


def write_docx(entries: Sequence[FileEntry], images: Images) -> bytes:
    body = WordBody(images)
    for number, entry in enumerate(entries, 1):
        _stem(body, f"{_fields(entry)} {number}. ", entry.item)
        _explanations(body, entry.item)
        _options(body, entry.item)
        body.paragraph(None, ())
    return body.saved()


def _fields(entry: FileEntry) -> str:
    fields = {"Folder": entry.category, "Title": entry.title, "Category": ",".join(entry.tags)}
    return " ".join(f"{name}: {_as_value(value)}" for name, value in fields.items() if value)


def _as_value(text: str) -> str:
    """An unseen space keeps "Unit 1. The heart" from beginning question 1."""
    return _LAYOUT_SIGN.sub("\u200b", tidy(text))


def _stem(body: WordBody, opening: str, item: ItemText) -> None:
    """A shared case heads each of its questions, as ExamSoft imports no cases."""
    vignette = as_rich(item.vignette, item.rich_vignette)
    lead_in = as_rich(item.lead_in, item.rich_lead_in)
    body.text(WordStyle.QUESTION, opening, vignette or lead_in)
    _attached(body, item.images, vignette, lead_in)
    if vignette:
        body.text(WordStyle.LEAD_IN, "", lead_in)
    if item.option_columns:
        body.columns(WordStyle.COLUMNS, "", item.option_columns)


def _explanations(body: WordBody, item: ItemText) -> None:
    """ExamSoft would show a line below an option as a part of it, so its reason stands here."""
    parts = [
        (WordStyle.RATIONALE, "", as_rich(item.rationale, item.rich_rationale)),
        *(
            (WordStyle.REASON, f"Option {letter}: ", as_rich(option.reason, option.rich_reason))
            for letter, option in zip(LETTERS, item.options, strict=False)
        ),
        (WordStyle.CASE, "", from_plain(case_reference(item.case)) if item.case else ()),
    ]
    sign = "~ "
    for role, opening, text in parts:
        if text:
            body.text(role, sign + opening, text)
            sign = ""


def _options(body: WordBody, item: ItemText) -> None:
    for letter, option in zip(LETTERS.lower(), item.options, strict=False):
        label = f"{'*' * option.correct}{letter}."
        if item.option_columns:
            # The rationale stands between the headings and the rows, so each entry names its own.
            entries = zip(item.option_columns, option.cells, strict=True)
            cells = [f"{heading}: {cell}" for heading, cell in entries]
            body.columns(WordStyle.OPTION, label, cells)
        else:
            body.text(WordStyle.OPTION, f"{label} ", as_rich(option.text, option.rich_text))
        _attached(body, option.images, option.rich_text)


def _attached(body: WordBody, images: Iterable[Image], *texts: RichText | None) -> None:
    if attached := only_attached(images, *texts):
        placed = [PlacedImage(id=image.id, alt=image.alt) for image in attached]
        body.paragraph(WordStyle.IMAGES, placed)

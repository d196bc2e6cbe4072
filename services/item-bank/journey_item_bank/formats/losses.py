"""What a format will lose of the very questions that are written in it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import counted
from journey_contracts.items import ItemContent, ItemText
from journey_contracts.rich_text import (
    Block,
    Formula,
    ListItem,
    Table,
    TextRun,
    inlines,
)
from journey_item_bank.formats.entries import Entry


class Feature(StrEnum):
    """What a question may have, and a format may have no place for."""

    IMAGES = "images"
    WEB_IMAGES = "web_images"
    FORMATTING = "formatting"
    UNDERLINING = "underlining"
    LISTS = "lists"
    TABLES = "tables"
    FORMULAS = "formulas"
    OPTION_COLUMNS = "option_columns"
    SHARED_CASES = "shared_cases"
    TAGS = "tags"
    TAGS_WITH_COMMAS = "tags_with_commas"
    TAGS_WITH_SEMICOLONS = "tags_with_semicolons"
    CITATIONS = "citations"


class Loss(Model):
    feature: Feature
    questions: int
    """How many of them have it."""
    message: str


_FATES = {
    Feature.IMAGES: "Images are left out",
    Feature.WEB_IMAGES: "SVG and WebP images are left out",
    Feature.FORMATTING: "Bold, italic, underlined, raised and lowered text becomes plain text",
    Feature.UNDERLINING: "Underlined text shows as italic",
    Feature.LISTS: "Lists become lines of text",
    Feature.TABLES: "Tables become lines of text",
    Feature.FORMULAS: "Formulas become plain text",
    Feature.OPTION_COLUMNS: "Options in columns become lines of text",
    Feature.SHARED_CASES: "A shared case heads each of its stems, and nothing keeps them together",
    Feature.TAGS: "Tags are left out",
    Feature.TAGS_WITH_COMMAS: "A tag with a comma becomes two",
    Feature.TAGS_WITH_SEMICOLONS: "A tag with a semicolon becomes two",
    Feature.CITATIONS: "Citations of course materials are left out",
}


def loss(feature: Feature, questions: int, is_restored: bool) -> Loss:
    restored = " Importing the file here restores that." if is_restored else ""
    message = f"{_FATES[feature]} ({counted(questions, 'question')}).{restored}"
    return Loss(feature=feature, questions=questions, message=message)


def count_features(entries: Iterable[Entry], suffixes: Mapping[UUID, str]) -> Counter[Feature]:
    """How many of the questions have each. `suffixes` gives the type of each image."""
    return Counter(feature for entry in entries for feature in _features(entry, suffixes))


def _features(entry: Entry, suffixes: Mapping[UUID, str]) -> set[Feature]:
    item = entry.item
    blocks = list(_rich_blocks(item))
    content = list(inlines(blocks))
    types = {suffixes.get(image.id) for image in item.all_images}
    has = {
        Feature.IMAGES: bool(types),
        Feature.WEB_IMAGES: bool(types & {"svg", "webp"}),
        Feature.FORMATTING: any(
            isinstance(run, TextRun) and run != TextRun(text=run.text) for run in content
        ),
        Feature.UNDERLINING: any(isinstance(run, TextRun) and run.underline for run in content),
        Feature.LISTS: any(isinstance(block, ListItem) for block in blocks),
        Feature.TABLES: any(isinstance(block, Table) for block in blocks),
        Feature.FORMULAS: any(isinstance(inline, Formula) for inline in content),
        Feature.OPTION_COLUMNS: bool(item.option_columns),
        Feature.SHARED_CASES: item.case is not None,
        Feature.TAGS: bool(entry.tags),
        Feature.TAGS_WITH_COMMAS: any("," in tag for tag in entry.tags),
        Feature.TAGS_WITH_SEMICOLONS: any(";" in tag for tag in entry.tags),
        Feature.CITATIONS: isinstance(item, ItemContent) and bool(item.sources),
    }
    return {feature for feature, is_there in has.items() if is_there}


def _rich_blocks(item: ItemText) -> Iterator[Block]:
    for text in (item.rich_vignette, item.rich_lead_in, item.rich_rationale):
        yield from text or ()
    for option in item.options:
        yield from option.rich_text or ()
        yield from option.rich_reason or ()

"""The formats that questions are exported in, and what each will lose of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import counted
from journey_contracts.items import ItemContent
from journey_contracts.rich_text import Formula, ListItem, Table, TextRun, inlines
from journey_item_bank.formats.entries import FileEntry, Images, ItemFile
from journey_item_bank.formats.lms import moodle
from journey_item_bank.formats.qti12.writer import write_qti12
from journey_item_bank.formats.qti21.writer import write_qti21
from journey_item_bank.formats.rich_text import rich_blocks
from journey_item_bank.formats.spreadsheets.writer import write_csv
from journey_item_bank.formats.word.writer import write_docx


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


class ExportFormat(StrEnum):
    CSV = "csv"
    QTI12 = "qti12"
    QTI21 = "qti21"
    MOODLE = "moodle"
    DOCX = "docx"


class Export(NamedTuple):
    write: Callable[[Sequence[FileEntry], Images], bytes]
    suffix: str
    media_type: str
    name: str
    loses: tuple[Feature, ...] = ()
    simplifies: tuple[Feature, ...] = ()
    """Other programs show less of these, but an import here reads them whole."""

    def losses(self, file: ItemFile) -> list[Loss]:
        suffixes = {image.id: image.suffix for image in file.images.values()}
        return self.losses_among(count_features(file.entries, suffixes))

    def losses_among(self, counts: Counter[Feature]) -> list[Loss]:
        features = (*self.loses, *self.simplifies, Feature.CITATIONS)
        return [self._loss(feature, counts[feature]) for feature in features if counts[feature]]

    def _loss(self, feature: Feature, questions: int) -> Loss:
        restored = " Importing the file here restores that." if feature in self.simplifies else ""
        message = f"{_FATES[feature]} ({counted(questions, 'question')}).{restored}"
        return Loss(feature=feature, questions=questions, message=message)


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_STRUCTURE = (Feature.OPTION_COLUMNS, Feature.SHARED_CASES)
_RICH_TEXT = (Feature.FORMATTING, Feature.LISTS, Feature.TABLES, Feature.FORMULAS)
EXPORTS = {
    ExportFormat.CSV: Export(
        write_csv,
        "csv",
        "text/csv",
        "CSV",
        loses=(Feature.IMAGES, *_RICH_TEXT, *_STRUCTURE, Feature.TAGS_WITH_SEMICOLONS),
    ),
    ExportFormat.QTI12: Export(
        write_qti12, "zip", "application/zip", "QTI 1.2", simplifies=_STRUCTURE
    ),
    ExportFormat.QTI21: Export(
        write_qti21,
        "zip",
        "application/zip",
        "QTI 2.1",
        loses=(Feature.TAGS,),
        simplifies=(*_STRUCTURE, Feature.UNDERLINING),
    ),
    ExportFormat.MOODLE: Export(
        moodle.write, "xml", "application/xml", "Moodle XML", simplifies=_STRUCTURE
    ),
    ExportFormat.DOCX: Export(
        write_docx,
        "docx",
        _DOCX,
        "Word",
        loses=(Feature.WEB_IMAGES, Feature.TAGS_WITH_COMMAS),
        simplifies=_STRUCTURE,
    ),
}


def count_features(entries: Iterable[FileEntry], suffixes: Mapping[UUID, str]) -> Counter[Feature]:
    """How many of the questions have each. `suffixes` gives the type of each image."""
    return Counter(feature for entry in entries for feature in _features(entry, suffixes))


def _features(entry: FileEntry, suffixes: Mapping[UUID, str]) -> set[Feature]:
    item = entry.item
    blocks = rich_blocks(item)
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

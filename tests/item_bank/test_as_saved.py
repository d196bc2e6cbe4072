"""Small question files as people save them, each converted and read back.

The test data folder's `as-saved/cases.tsv` lists them with their right results.
"""

import csv
from dataclasses import dataclass, field

import pytest

from journey_item_bank.commands import convert
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.export_formats import ExportFormat
from tests.shared_data import shared_file

DIURETICS = ["Amiloride", "Furosemide", "Mannitol"]
LOOP = "Which drug is a loop diuretic?"
HALOS = "yellow halos"


@dataclass
class Right:
    keys: list[str]
    """Each question's key, in order."""
    stems: dict[int, str] = field(default_factory=dict)
    """Words that a question's stem has, by the question's number."""
    stem: str | None = None
    """The whole of the first one's. The rest are the first one's too."""
    options: list[str] | None = None
    reasons: bool = False
    rationale: str | None = None
    images: list[int] | None = None
    """How many each question has."""
    or_warns: bool = False
    """A remark on a question will do instead."""


RIGHT = {
    "table-key-text-1.csv": Right(["O", "A", "B"]),
    "table-key-from-zero-1.csv": Right(["Furosemide", "Phrenic", "Scaphoid"]),
    "xlsx-exponent-1.xlsx": Right(
        ["10⁵ per mL"], options=["10² per mL", "10⁵ per mL", "10⁹ per mL"]
    ),
    "xlsx-format-1.xlsx": Right(["80%"], options=["20%", "80%", "95%"]),
    "xlsx-picture.xlsx": Right(["Sinus rhythm"], images=[1], or_warns=True),
    "word-key-species.docx": Right(["Clostridioides difficile"]),
    "word-start-number-1.docx": Right(["Furosemide", "Phrenic"]),
    "word-symbol-font-1.docx": Right(["25 µg"], options=["25 µg", "250 µg", "2.5 g"]),
    "word-inserted-symbol-1.docx": Right(["50 µg"]),
    "word-equation-1.docx": Right(["1/4"], options=["1/2", "1/4", "1/8"]),
    "word-exponent-1.docx": Right(["Leukocytosis"], {1: "14 x 10⁹/L"}),
    "word-struck-1.docx": Right(["Furosemide"], stem=LOOP),
    "word-hidden-1.docx": Right(["Furosemide"], stem=LOOP),
    "word-shared-case-1.docx": Right(
        ["Furosemide", "Drug toxicity", "Serum potassium"], {2: HALOS, 3: HALOS}, LOOP, DIURETICS
    ),
    "word-old-picture-1.docx": Right(["Sinus rhythm"], images=[1]),
    "word-picture-above-1.docx": Right(["Furosemide", "Sinus rhythm"], images=[0, 1]),
    "word-respondus-feedback-1.docx": Right(["Furosemide"], options=DIURETICS, reasons=True),
    "word-options-in-row-1.docx": Right(["Furosemide"], options=[*DIURETICS, "Eplerenone"]),
    "word-underlined.docx": Right(
        ["≥ 126 mg/dL"], options=["≥ 126 mg/dL", "> 140 mg/dL", "≤ 100 mg/dL"]
    ),
    "word-bold-key-1.docx": Right(["Furosemide"]),
    "word-bold-key-2.docx": Right(["Phrenic"]),
    "word-key-explained.docx": Right(["Furosemide", "Phrenic"], rationale=" "),
    "word-key-across.docx": Right(["Furosemide", "Phrenic"]),
    "word-trailing-star.docx": Right(["Furosemide"]),
    "word-cyrillic.docx": Right(["Диафрагмальный"]),
    "text2qti-style.txt": Right(["Furosemide"], stem=LOOP, options=DIURETICS, reasons=True),
    "blackboard-upload.txt": Right(["Furosemide", "Phrenic"]),
    "gift-tilde-1.gift": Right(["65%"], options=["65%", "25%", "5%"], or_warns=True),
    "gift-less-than.gift": Right(["Reduced"], {1: "<LLN and raised BNP?"}, or_warns=True),
    "html-symbol-font-1.xml": Right(["Yes"], {1: "50 µg"}),
    "html-exponent-1.xml": Right(["Yes"], {1: "10⁵ per mL"}),
    "html-struck-1.xml": Right(["Yes"], stem="Is furosemide a loop diuretic?"),
    "html-svg.xml": Right(["Yes"], images=[1], or_warns=True),
    "html-list-style-1.xml": Right(["I and III"], {1: "II. Amiloride\nIII. Bumetanide"}),
    "html-table-span-1.xml": Right(["Yes"], {1: "Serum | K | 6.8"}),
    "html-mathml-1.xml": Right(["Yes"], {1: "∛(RR)"}),
    "canvas-equation-1.xml": Right(["Yes"], {1: "3×10⁻⁶ mol/L"}),
    "qti-shared-case-1.zip": Right(["Yes"], {1: HALOS}),
    "qti-section-case-1.xml": Right(["Yes"], {1: HALOS}),
    "feedback-image-1.xml": Right(["Yes"], rationale="See the figure.", images=[1]),
    "feedback-image-2.xml": Right(["Yes"], rationale="The nephron:", images=[1]),
    "moodle-combined-feedback.xml": Right(["Yes"], rationale="Right: it blocks NKCC2"),
    "canvas-course-export-1.imscc": Right(["Yes", "Yes"]),
    "blackboard-pool.zip": Right(["Yes"], images=[1]),
}


def test_every_case_of_convert_has_its_right_result_here():
    with shared_file("as-saved/cases.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        assert {row["file"] for row in rows if " convert " in row["command"]} == set(RIGHT)


@pytest.mark.parametrize("name", RIGHT)
def test_a_file_as_it_was_saved_converts_to_its_right_result(name, tmp_path, capsys):
    right, source = RIGHT[name], shared_file(f"as-saved/{name}")
    convert(source, to=ExportFormat.MOODLE, output=tmp_path / "out.xml")
    items = [entry.item for entry in read_items((tmp_path / "out.xml").read_bytes()).entries]
    assert [item.keyed[0].text for item in items] == right.keys
    remarks = [
        remark for entry in read_items(source.read_bytes()).entries for remark in entry.remarks
    ]
    if right.or_warns and remarks:
        assert " ".join(remarks[0].split()) in " ".join(capsys.readouterr().err.split())
        return
    first = items[0]
    assert all(words in items[number - 1].stem for number, words in right.stems.items())
    assert right.stem in (None, first.stem)
    assert right.options in (None, [option.text for option in first.options])
    assert right.images in (None, [len(item.all_images) for item in items])
    assert right.rationale is None or right.rationale in first.rationale
    assert first.keyed[0].reason or not right.reasons

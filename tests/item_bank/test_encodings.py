"""A question file that is not UTF-8 says how its symbols were read."""

import io
import zipfile

import pytest

from journey_item_bank.commands import convert
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.export_formats import ExportFormat

STEM = "What is done at INR≥4 today?"
MOODLE = f"""<quiz><question type="multichoice"><questiontext><text>{STEM}</text></questiontext>
<answer fraction="100"><text>Hold</text></answer><answer fraction="0"><text>Raise</text></answer>
</question></quiz>"""
FILES = {
    "csv": f"stem,A,B,answer\n{STEM},Hold,Raise,A\n",
    "numbered": f"1. {STEM}\na. Hold\nb. Raise\nAnswer: A\n",
    "gift": f"{STEM} {{=Hold ~Raise}}\n",
    "blackboard": f"MC\t{STEM}\tHold\tcorrect\tRaise\tincorrect\n",
    "moodle": f'<?xml version="1.0" encoding="UTF-8"?>{MOODLE}',
}
QTI_12 = """<questestinterop><item ident="a"><presentation>
<material><mattext uri="stem.txt"/></material><response_lid ident="r"><render_choice>
<response_label ident="A"><material><mattext>Hold</mattext></material></response_label>
<response_label ident="B"><material><mattext>Raise</mattext></material></response_label>
</render_choice></response_lid></presentation></item></questestinterop>"""
QTI_21 = """<assessmentItem identifier="a"><itemBody><object data="stem.txt" type="text/plain"/>
<choiceInteraction responseIdentifier="R" maxChoices="1"><prompt>Which?</prompt>
<simpleChoice identifier="A">Hold</simpleChoice><simpleChoice identifier="B">Raise</simpleChoice>
</choiceInteraction></itemBody></assessmentItem>"""


def warnings_on(data):
    return [remark for remark in read_items(data).remarks if "not UTF-8" in remark]


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_each_text_format_quotes_what_was_read(text):
    (warning,) = warnings_on(text.encode("mac_roman"))
    assert '"at INR³4 today?"' in warning
    assert warnings_on(text.encode()) == []


def test_xml_that_declares_its_encoding_is_no_guess():
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?>{MOODLE.replace("≥", "±")}'
    assert warnings_on(text.encode("latin-1")) == []


@pytest.mark.parametrize("item", [QTI_12, QTI_21], ids=["1.2", "2.1"])
def test_a_text_file_within_a_package_is_named(item):
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("item.xml", item)
        archive.writestr("stem.txt", STEM.encode("mac_roman"))
    (warning,) = warnings_on(package.getvalue())
    assert warning.startswith("stem.txt: ")
    assert "INR³4" in warning


def test_convert_warns_on_the_command_line(tmp_path, capsys):
    (file := tmp_path / "exam.csv").write_bytes(FILES["csv"].encode("mac_roman"))
    convert(file, to=ExportFormat("moodle"), output=tmp_path / "exam.xml")
    said = capsys.readouterr().err
    assert "exam.csv: The text is not UTF-8" in said
    assert "INR³4" in said

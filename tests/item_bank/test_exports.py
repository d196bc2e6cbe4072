"""What other programs need of an export, and what an export says that it loses."""

import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from lxml import etree

from journey_files.documents.model import Cell, Paragraph, Style, TableBlock, Text
from journey_files.formulas import MATHML, formula
from journey_item_bank.formats.entries import EntryDraft, ItemFile, SharedText
from journey_item_bank.formats.export_formats import EXPORTS
from journey_item_bank.formats.xml_elements import parse_xml
from tests.item_bank.rich_questions import question_files
from tests.shared_data import shared_file

# The elements of QTI 2.1's XHTML that we write, with their attributes besides `class`.
QTI21_XHTML = {
    **dict.fromkeys(("div", "p", "span", "strong", "em", "sub", "sup", "br"), ()),
    **dict.fromkeys(("ul", "ol", "li", "table", "thead", "tbody", "tr"), ()),
    **dict.fromkeys(("td", "th"), ("scope", "rowspan", "colspan")),
    "img": ("src", "alt"),
}


def exported(format, file):
    data = EXPORTS[format].write(file.entries, file.images)
    if format == "moodle":
        return {"quiz.xml": data}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def file():
    """Two questions on one case. The first has a table, a formula, a tag and feedback."""
    file = ItemFile()
    case = SharedText(
        file, [TableBlock([[Cell([Paragraph([Text("K")])]), Cell([Paragraph([Text("6.8")])])]])]
    )
    first, second = EntryDraft(file, "1", "Q1"), EntryDraft(file, "2", "Q2")
    emphasis = Text("not", Style(underline=True))
    first.stem = [
        Paragraph([Text("Is "), formula(r"\frac{a}{b}"), Text(" "), emphasis, Text(" so?")])
    ]
    first.rationale = "In general."
    first.tags = ["ACE, ARB"]
    second.stem = "Why?"
    for draft in (first, second):
        draft.case = case
        draft.add_option("Yes", correct=True)
        draft.add_option("No", reason="First.\n\nSecond.")
        draft.finish()
    return file


def test_canvas_can_tell_a_qti21_package_from_a_qti12_one(file):
    new, old = (exported(format, file)["imsmanifest.xml"] for format in ("qti21", "qti12"))
    assert parse_xml(new).findtext("metadata/schema") == "QTIv2.1 Package"
    assert "http://www.imsglobal.org/xsd/imsqti_v2p1" in etree.fromstring(new).nsmap.values()
    assert b"v2" not in old


def test_qti21_has_its_stem_and_its_feedback_where_canvas_looks(file):
    item = parse_xml(exported("qti21", file)["item00001.xml"])
    assert [part.tag for part in item.find("itemBody")] == ["div", "choiceInteraction"]
    assert "".join(item.find("modalFeedback[@identifier='general_fb']").itertext()) == "In general."
    (rule,) = item.xpath("//responseIf[match/baseValue = 'B']")
    (name,) = rule.xpath("*[@identifier='FEEDBACK']/multiple[variable]/baseValue/text()")
    (reason,) = item.xpath("modalFeedback[@identifier=$name]", name=name)
    kept = [*reason.iter("p"), *reason.iter("div")][0]
    assert "".join(kept.itertext()) == "First.Second."
    assert item.find("outcomeDeclaration[@identifier='FEEDBACK']").get("cardinality") == "multiple"


def test_a_formula_is_written_as_its_platform_shows_it(file):
    assert rb"\(\frac{a}{b}\)" in exported("moodle", file)["quiz.xml"]
    assert rb"\(\frac{a}{b}\)" in exported("qti12", file)["items.xml"]
    item = etree.fromstring(exported("qti21", file)["item00001.xml"])
    assert item.find(f".//{{{MATHML}}}mfrac") is not None


def test_an_export_names_only_what_these_questions_would_lose(file):
    def lost(format):
        return {loss.feature.value: loss.questions for loss in EXPORTS[format].losses(file)}

    assert lost("csv") == {"formatting": 1, "tables": 2, "formulas": 1, "shared_cases": 2}
    assert lost("qti21") == {"tags": 1, "shared_cases": 2, "underlining": 1}
    assert lost("docx") == {"tags_with_commas": 1, "shared_cases": 2}
    assert lost("moodle") == {"shared_cases": 2}
    assert EXPORTS["qti21"].losses(file)[0].message == "Tags are left out (1 question)."


@settings(max_examples=15)
@given(file=question_files())
def test_qti21_keeps_to_its_part_of_xhtml(file):
    item = parse_xml(exported("qti21", file)["item00001.xml"])
    etree.strip_elements(item, "math")
    for element in item.xpath("itemBody/div//* | //simpleChoice//* | modalFeedback//*"):
        assert set(element.attrib) <= {"class", *QTI21_XHTML[element.tag]}


@pytest.mark.parametrize(
    ("format", "part", "schema"),
    [
        ("qti12", "items.xml", "ims_qtiasiv1p2p1.dtd"),
        ("qti12", "imsmanifest.xml", "imscp_v1p1.xsd"),
        ("qti21", "imsmanifest.xml", "imscp_v1p1.xsd"),
        ("qti21", "item00001.xml", "imsqti_v2p1.xsd"),
    ],
)
def test_qti_is_valid_by_the_official_schemas(format, part, schema):
    path = shared_file(f"items/schemas/{schema}")
    is_dtd = path.suffix == ".dtd"
    validator = etree.DTD(path) if is_dtd else etree.XMLSchema(file=path)

    @settings(max_examples=15)
    @given(file=question_files())
    def check(file):
        data = exported(format, file)[part]
        # A DTD knows no namespaces.
        data = re.sub(rb' xmlns="[^"]*"', b"", data, count=1) if is_dtd else data
        validator.assertValid(etree.fromstring(data))

    check()

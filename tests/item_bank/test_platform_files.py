"""Moodle XML and QTI, as Moodle, Canvas, Blackboard and other platforms save them."""

import base64
import io
import zipfile
from html import escape

import pytest

from journey_contracts.rich_text import Formula, Table, inlines, placed_images
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.entries import UnreadableItems
from journey_item_bank.formats.export_formats import EXPORTS
from tests.harness.questions import png

CASE = "A man on digoxin sees yellow halos."
PNG = base64.b64encode(png()).decode()


def packed(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in {"imsmanifest.xml": "<manifest/>", **files}.items():
            archive.writestr(name, content)
    return saved.getvalue()


def read(source):
    return read_items(packed(source) if isinstance(source, dict) else source.encode())


def items(source):
    return [entry.item for entry in read(source).entries]


def moodle_text(tag, text, format="html", more=""):
    stated = f' format="{format}"' if format else ""
    return f"<{tag}{stated}><text>{escape(text)}</text>{more}</{tag}>"


def moodle(stem="Why?", more="", format="html", files="", wrong="No"):
    return f"""<question type="multichoice">{moodle_text("questiontext", stem, format, files)}{more}
    <answer fraction="100"><text>Yes</text></answer>
    <answer fraction="0"><text>{escape(wrong)}</text></answer></question>"""


def description(text):
    return f'<question type="description">{moodle_text("questiontext", text)}</question>'


def quiz(*questions):
    return f"<quiz>{''.join(questions)}</quiz>"


def material(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


def facts(**fields):
    listed = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
        "</qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<itemmetadata><qtimetadata>{listed}</qtimetadata></itemmetadata>"


def item12(ident="q", stem=None, before="", after=""):
    return f"""<item ident="{ident}">{before}<presentation>{stem or material("Why?")}
    <response_lid ident="r"><render_choice>
    <response_label ident="y">{material("Yes")}</response_label>
    <response_label ident="n">{material("No")}</response_label>
    </render_choice></response_lid></presentation>
    <resprocessing><respcondition><conditionvar><varequal respident="r">y</varequal></conditionvar>
    <setvar action="Set">100</setvar></respcondition></resprocessing>{after}</item>"""


def text_only(html, ident="text"):
    kind = facts(question_type="text_only_question")
    return f'<item ident="{ident}">{kind}<presentation>{material(html)}</presentation></item>'


def qti12(*parts, before=""):
    return f"""<questestinterop><assessment ident="g1" title="Quiz">{before}
    <section ident="root">{"".join(parts)}</section></assessment></questestinterop>"""


def item21(body="", before="", after="", key="<correctResponse><value>y</value></correctResponse>"):
    return f"""<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1"
    xmlns:xi="http://www.w3.org/2001/XInclude" identifier="q">
    <responseDeclaration identifier="R" cardinality="single">{key}</responseDeclaration>{before}
    <itemBody>{body}<choiceInteraction responseIdentifier="R" maxChoices="1"><prompt>Why?</prompt>
    <simpleChoice identifier="y">Yes</simpleChoice><simpleChoice identifier="n">No</simpleChoice>
    </choiceInteraction></itemBody>{after}</assessmentItem>"""


def in_each_format(html):
    return [quiz(moodle(html)), qti12(item12(stem=material(html))), item21(html)]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<p>Give 50 <font face="Symbol">m</font>g</p>', "Give 50 µg"),
        ('<p>Give <s>1</s>0.5 mg<span style="display:none"> (yes)</span></p>', "Give 0.5 mg"),
        ('<p>10<span style="vertical-align:super">5</span> per mL</p>', "10⁵ per mL"),
        ('<ol style="list-style-type:upper-roman"><li>Fever</li></ol>', "I. Fever"),
        (r"<p>At \(3\times10^{-6}\) mol/L</p>", "10⁻⁶ mol/L"),
        (r'<p>At <img class="equation_image" data-equation-content="10^{-6}"/></p>', "At 10⁻⁶"),
    ],
)
def test_html_is_read_as_it_shows_in_each_format(html, text):
    for source in in_each_format(html):
        (entry,) = read(source).entries
        assert (text in entry.item.stem, entry.remarks) == (True, ())


def test_a_table_and_a_formula_stay_what_they_are():
    html = """<table><tr><td rowspan="2">Serum</td><td>Na</td></tr><tr><td>K</td></tr></table>
    <p>Is <math><mroot><mi>x</mi><mn>3</mn></mroot></math> high?</p>"""
    for source in in_each_format(html):
        (item,) = items(source)
        blocks = item.rich_vignette + (item.rich_lead_in or ())
        (formula,) = [inline for inline in inlines(blocks) if isinstance(inline, Formula)]
        assert (type(blocks[0]), formula.latex) == (Table, r"\sqrt[3]{x}")
        assert item.vignette.startswith("Serum | Na\nSerum | K")


@pytest.mark.parametrize("html", ['<p>See <img src="gone.png"/></p>', "<p>See</p><video/>"])
def test_what_is_missing_is_named_on_its_question(html):
    for source in in_each_format(html):
        assert len(read(source).entries[0].remarks) == 1


@pytest.mark.parametrize(
    ("format", "text", "stem", "option"),
    [
        ("html", "K &lt; 3\nnow", "K < 3 now", "a & b"),
        ("plain_text", "<b>K</b> &lt; 3\nnow", "<b>K</b> &lt; 3\nnow", "a &amp; b"),
        ("moodle_auto_format", "<b>K</b> is low\nnow", "K is low\nnow", "a & b"),
        ("", "K <LLN and Na> 140\n\nWhy?", "K <LLN and Na> 140\n\nWhy?", "a & b"),
        (
            "markdown",
            "| K | Na |\n|-|-|\n| 3 | 140 |\n\n**Why?**",
            "K | Na\n3 | 140\n\nWhy?",
            "a & b",
        ),
    ],
)
def test_moodles_text_formats_hold_for_options_that_state_none(format, text, stem, option):
    (item,) = items(quiz(moodle(text, format=format, wrong="a &amp; b")))
    assert (item.stem, item.options[1].text) == (stem, option)


def test_moodle_finds_a_file_by_its_folder_and_its_escaped_name():
    blue = base64.b64encode(png("blue")).decode()
    files = (
        f'<file name="a b.png" path="/1/">{PNG}</file><file name="a b.png" path="/">{blue}</file>'
    )
    file = read(quiz(moodle('<img src="@@PLUGINFILE@@/1/a%20b.png?time=1"> Why?', files=files)))
    assert [image.data for image in file.images.values()] == [png()]


def feedback12(ident, html):
    return f'<itemfeedback ident="{ident}"><flow_mat>{material(html)}</flow_mat></itemfeedback>'


def feedback21(identifier, html):
    return f'<modalFeedback identifier="{identifier}" showHide="show">{html}</modalFeedback>'


def with_feedback(general, right, wrong):
    def texts(write, *names):
        return "".join(map(write, names, (general, right, wrong)))

    return [
        quiz(
            moodle(
                more=texts(moodle_text, "generalfeedback", "correctfeedback", "incorrectfeedback")
            )
        ),
        qti12(item12(after=texts(feedback12, "general_fb", "correct_fb", "general_incorrect_fb"))),
        qti12(item12(after=texts(feedback12, "general", "correct", "incorrect"))),
        qti12(item12(after=texts(feedback12, "Q1_ALL", "Q1_C", "Q1_IC"))),
        item21(after=texts(feedback21, "general", "correct", "incorrect")),
    ]


@pytest.mark.parametrize("source", with_feedback("It is a loop.", "It blocks NKCC2.", "Reread it."))
def test_feedback_for_right_and_wrong_answers_becomes_the_rationale_and_the_reasons(source):
    (item,) = items(source)
    assert item.rationale == "It is a loop.\n\nIt blocks NKCC2."
    assert [option.reason for option in item.options] == ["", "Reread it."]


def test_the_feedback_that_moodle_fills_in_is_left_out():
    source, *_ = with_feedback("", "<p>Your answer is correct.</p>", "Your answer is incorrect.")
    (item,) = items(source)
    assert (item.rationale, item.options[1].reason) == ("", "")


@pytest.mark.parametrize(
    "source", with_feedback(f'<p>See</p><img src="data:image/png;base64,{PNG}"/>', "", "")
)
def test_an_image_in_feedback_is_kept_and_is_no_exhibit(source):
    file = read(source)
    item = file.entries[0].item
    assert [image.id for image in placed_images(item.rich_rationale)] == list(file.images) != []
    assert item.exhibits == []


def test_qti21_takes_the_key_and_the_reasons_from_its_rules():
    rules = """<responseProcessing><responseCondition><responseIf>
    <match><baseValue>n</baseValue><variable identifier="R"/></match>
    <setOutcomeValue identifier="SCORE"><baseValue>1</baseValue></setOutcomeValue>
    <setOutcomeValue identifier="FB"><baseValue>id7</baseValue></setOutcomeValue>
    </responseIf></responseCondition></responseProcessing>"""
    (item,) = items(item21(key="", after=rules + feedback21("id7", "Just so.")))
    assert (item.keyed[0].text, item.keyed[0].reason, item.rationale) == ("No", "Just so.", "")


def test_qti12_runs_emphasis_on_in_its_line_and_reads_no_stand_in_text():
    stem = """<material><mattext>Which is </mattext><matemtext>not</matemtext>
    <mattext> a diuretic?</mattext>
    <altmaterial><mattext>Lequel?</mattext></altmaterial></material>"""
    (item,) = items(qti12(item12(stem=stem)))
    assert item.stem == "Which is not a diuretic?"


def _two_items21(body="", before="", **files):
    item = item21(body, before)
    return {"items/1.xml": item, "items/2.xml": item, **files}


_SECTION = f"""<assessmentTest><testPart><assessmentSection>
<rubricBlock view="candidate"><p>{CASE}</p></rubricBlock>
<rubricBlock view="scorer"><p>The key is yes.</p></rubricBlock>
<assessmentItemRef href="items/1.xml"/><assessmentItemRef href="items/2.xml"/>
</assessmentSection></testPart></assessmentTest>"""
_CHILD = facts(question_type="multiple_choice_question", parent_stimulus_item_ident="text")
_STIMULUS = f"<assessmentStimulus><stimulusBody>{CASE}</stimulusBody></assessmentStimulus>"
_FROM_BANK = '<bankentry_item item_ref="{}" parent_stimulus_item_ident="text"/>'
_TWO = item12("1") + item12("2")
TIED_CASES = {
    "section": qti12(f"<presentation_material>{material(CASE)}</presentation_material>", _TWO),
    "rubric": qti12(
        f'<rubric view="Candidate">{material(CASE)}</rubric>',
        f'<rubric view="Scorer">{material("The key is yes.")}</rubric>',
        _TWO,
    ),
    "stimulus": qti12(item12("1", before=_CHILD), text_only(CASE), item12("2", before=_CHILD)),
    "stimulus over a bank": {
        "bank.xml.qti": f"<questestinterop><objectbank>{_TWO}</objectbank></questestinterop>",
        "quiz.xml": qti12(text_only(CASE), *(_FROM_BANK.format(ident) for ident in "12")),
    },
    "include": _two_items21(
        '<div><xi:include href="../case.xml"/></div>', **{"case.xml": f"<div><p>{CASE}</p></div>"}
    ),
    "object": _two_items21(
        '<object type="text/html" data="a%20case.html"/>', **{"items/a case.html": f"<p>{CASE}"}
    ),
    "stimulus 2.2": _two_items21(
        before='<assessmentStimulusRef href="case.xml"/>',
        **{"items/case.xml": _STIMULUS},
    ),
    "test": _two_items21(**{"test.xml": _SECTION}),
}


@pytest.mark.parametrize("kind", TIED_CASES)
def test_a_case_that_the_file_ties_to_its_questions_is_shared(kind):
    file = read(TIED_CASES[kind])
    first, second = (entry.item for entry in file.entries)
    assert {(item.vignette, item.lead_in) for item in (first, second)} == {(CASE, "Why?")}
    assert (first.case.id, first.case.position, second.case.position) == (second.case.id, 1, 2)
    assert (file.skipped, file.remarks, file.entries[0].remarks) == ([], [], ())


def test_an_included_passage_keeps_its_place_and_its_own_images():
    case = f'<div><img src="ecg.png" alt=""/><p>{CASE}</p></div>'
    body = '<p>Read this.</p><xi:include href="cases/case.xml"/>'
    files = {"cases/case.xml": case, "cases/ecg.png": png(), "ecg.png": png("blue")}
    file = read({"1.xml": item21(body), **files})
    assert file.entries[0].item.vignette == f"Read this.\n\n{CASE}"
    assert [image.data for image in file.images.values()] == [png()]


@pytest.mark.parametrize(
    "source",
    [
        item21('<xi:include href="case.xml"/>'),
        item21('<p>Read this.</p><xi:include href="case.xml"/>'),
        qti12(item12(before=_CHILD)),
        qti12(item12(stem=f'<material_ref linkrefid="case"/>{material("Why?")}')),
    ],
)
def test_a_case_that_is_not_in_the_file_is_named_on_its_question(source):
    assert len(read(source).entries[0].remarks) == 1


def after_text(text, count):
    return [
        quiz(description(text), *[moodle()] * count),
        qti12(text_only(text), *(item12(str(number)) for number in range(count))),
    ]


@pytest.mark.parametrize(
    ("text", "count", "headed", "doubted"),
    [
        (f"Questions 4 and 5 refer to this. {CASE}", 3, 2, 0),
        (f"Use this for the next three questions. {CASE}", 9, 3, 0),
        (CASE, 2, 2, 2),
        (CASE, 9, 1, 6),
        ("Answer all questions. You have 60 minutes.", 2, 0, 0),
        ("Part B: The kidney", 2, 0, 0),
    ],
)
def test_a_text_before_questions_heads_those_it_names_and_a_guess_is_remarked(
    text, count, headed, doubted
):
    for source in after_text(text, count):
        file = read(source)
        assert [CASE in entry.item.vignette for entry in file.entries] == [
            place < headed for place in range(count)
        ]
        assert sum(bool(entry.remarks) for entry in file.entries) == doubted
        assert bool(file.remarks) == (not headed)


def test_a_case_ends_at_the_next_category():
    category = '<question type="category"><category><text>Kidney</text></category></question>'
    first, second = items(quiz(description(CASE), moodle(), category, moodle()))
    assert (first.vignette, second.vignette) == (CASE, "")


def test_a_case_in_the_description_of_a_canvas_quiz_is_not_lost():
    settings = f"<quiz><description>{escape(f'<p>{CASE}</p>')}</description></quiz>"
    file = read({"g1/g1.xml": qti12(_TWO), "g1/assessment_meta.xml": settings})
    assert [(entry.item.vignette, len(entry.remarks)) for entry in file.entries] == [(CASE, 1)] * 2


def test_a_canvas_course_export_gives_each_question_once():
    def copy_of(original, ident, stem="Why?"):
        return item12(ident, material(stem), facts(assessment_question_identifierref=original))

    bank = item12("b1") + item12("b2", material("How?")) + item12("b3", material("When?"))
    bank = f"<questestinterop><objectbank>{bank}</objectbank></questestinterop>"
    file = read(
        {
            "non_cc_assessments/bank.xml.qti": bank,
            "g1/assessment_qti.xml": qti12(item12("q1"), item12("b3", material("When?"))),
            "non_cc_assessments/g1.xml.qti": qti12(
                copy_of("b1", "q1"), copy_of("b2", "q2", "How so?")
            ),
            "non_cc_assessments/g2.xml.qti": qti12(copy_of("b1", "q3")),
        }
    )
    assert [(entry.id, entry.item.stem) for entry in file.entries] == [
        *(("q1", "Why?"), ("q2", "How so?"), ("b2", "How?"), ("b3", "When?"))
    ]


def formatted(html):
    text = f'<mat_formattedtext type="HTML">{escape(html)}</mat_formattedtext>'
    return f"<material><mat_extension>{text}</mat_extension></material>"


_STUB = "@X@EmbeddedFile.requestUrlStub@X@bbcswebdav/xid-47_1"
_STORED = "csfiles/home_dir/strip__xid-47_1.png"


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        (formatted(f'Why?<img src="{_STUB}">'), _STORED),
        (formatted(f'Why?<a data-bbfile="{{}}" href="{_STUB}">strip.png</a>'), _STORED),
        (
            formatted('Why?<img src="@X@EmbeddedFile.location@X@strip.png">'),
            "res1/embedded/strip.png",
        ),
        (
            formatted("Why?") + r'<material><matapplication uri="a1\strip.png"/></material>',
            "res1/a1/strip.png",
        ),
        (
            material('Why?<img src="$IMS-CC-FILEBASE$/My%20Media/a.png?canvas_=1">'),
            "web_resources/My Media/a.png",
        ),
    ],
)
def test_the_images_of_blackboard_and_canvas_are_found(stem, name):
    others = {f"{name}.xml": "<lom/>", "csfiles/home_dir/other__xid-147_1.png": png("blue")}
    empty = '<material><matapplication uri=""/></material>'
    file = read({"res1.dat": qti12(item12(stem=stem + empty)), name: png(), **others})
    (entry,) = file.entries
    assert ([image.data for image in file.images.values()], entry.remarks) == ([png()], ())
    assert entry.item.stem == "Why?"


def test_an_export_that_was_edited_in_moodle_loses_none_of_its_new_words():
    file = read(quiz(moodle(f"<p>{CASE}</p><p>Why?</p>")))
    exported = EXPORTS["moodle"].write(file.entries, {}).decode()
    edited = exported.replace(
        '&lt;div class="journey-lead-in', 'He is 80.&lt;div class="journey-lead-in'
    )
    assert items(edited)[0].stem == f"{CASE}\n\nHe is 80.\n\nWhy?"


def test_the_style_sheet_of_a_qti21_item_counts():
    body = '<p>Give <span class="old">1</span>0.5 mg<span class="note"> (yes)</span></p>'
    css = ".old { text-decoration: line-through }\n.note { display: none }"
    (item,) = items({"1.xml": item21(body, '<stylesheet href="a.css"/>'), "a.css": css})
    assert item.vignette == "Give 0.5 mg"


def test_an_item_with_endless_feedback_is_skipped_and_the_others_are_read():
    file = read(qti12(item12("1", after=feedback12("x_IC", "No.") * 201), item12("2")))
    assert [skipped.reason for skipped in file.skipped] == [
        "It has more than 200 texts of feedback."
    ]
    assert [entry.id for entry in file.entries] == ["2"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
@pytest.mark.parametrize("name", ["quiz.xml", "xl/workbook.xml"])
def test_a_damaged_zip_is_refused_however_it_was_compressed(method, name):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as archive:
        archive.writestr(name, f"<quiz>{CASE}</quiz>")
    data = bytearray(saved.getvalue())
    inside = data.index(name.encode()) + len(name) + 9
    data[inside : inside + 8] = b"\xff" * 8

    with pytest.raises(UnreadableItems, match="damaged"):
        read_items(bytes(data))

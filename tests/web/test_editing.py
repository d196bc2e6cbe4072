"""Writing, editing and showing rich questions, in Chromium."""

import base64

import pytest
from playwright.sync_api import expect

from journey_contracts.rich_text import LAB_HEADINGS
from tests.harness.browser import DESKTOP, MARKUP, PHONE
from tests.harness.classroom import Classroom
from tests.harness.questions import png
from tests.harness.rich_questions import WORD_QUESTION, from_word, rich_question

_TRANSFER = """(field, { kind, html, text, image }) => {
    const data = new DataTransfer();
    if (html) data.setData("text/html", html);
    if (text) data.setData("text/plain", text);
    const bytes = Uint8Array.from(atob(image ?? ""), (letter) => letter.charCodeAt(0));
    if (image) data.items.add(new File([bytes], "image.png", { type: "image/png" }));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    field.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""
_ORGANS = [
    {"text": "Liver", "correct": True, "reason": "It makes bile."},
    {"text": "Stomach", "correct": False, "reason": "Stomach does not fit."},
    {"text": "Spleen", "correct": False, "reason": "It filters blood."},
]


@pytest.fixture(scope="module")
def school(installation):
    return Classroom(installation)


@pytest.fixture
def teacher(school, visit):
    return visit(school.details("teacher"))


def add(school, lead_in="Which organ makes bile?", **parts):
    body = {"lead_in": lead_in, "options": _ORGANS} | parts
    item = school.teacher.post(f"/v1/courses/{school.course}/items", body)["id"]
    return school.item(item)["id"]


def edit(teacher, item):
    teacher.page.goto(f"/items/{item}")
    teacher.press("Edit")
    expect(preview(teacher).locator(".question").first).to_be_visible()


def save(teacher, label="Save"):
    with teacher.page.expect_navigation():
        teacher.press(label)
    return teacher.page.url.rpartition("/")[2]


def preview(teacher):
    return teacher.page.get_by_role("region", name="Preview")


def paste(teacher, label, kind="paste", image=None, **data):
    field = teacher.field(label)
    field.focus()
    encoded = image and base64.b64encode(image).decode()
    field.evaluate(_TRANSFER, {"kind": kind, "image": encoded, **data})


def options_of(item, *names):
    return [tuple(option.get(name) for name in names) for option in item["options"]]


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_teacher_writes_a_rich_question_and_types_no_markup(school, visit, viewport):
    teacher = visit(school.details("teacher"), viewport)
    page, keys = teacher.page, teacher.page.keyboard
    page.goto("/items/new")
    teacher.field("Vignette").click()
    keys.type(f"{MARKUP} has 10")
    for shortcut, words in ((".", "5"), ("b", " many"), ("i", " rods")):
        keys.press(f"Control+{shortcut}")
        keys.type(words)
        keys.press(f"Control+{shortcut}")
    keys.press("Enter")
    teacher.press("Numbered list")
    keys.type("Fever\nRash")
    teacher.press("Change the numbering")
    keys.type("\n\n")
    teacher.press("Lab table")
    for text in ("Sodium", "128", "mmol/L", "135–145"):
        keys.type(text)
        keys.press("Tab")
    teacher.press("Remove the row")
    paste(teacher, "Lead-in", image=png())
    teacher.fill("What it shows", "A red square")
    keys.press("Enter")
    keys.type("Which is ")
    teacher.press("Formula")
    teacher.fill("LaTeX", r"\frac{U}{")
    expect(teacher.scope.get_by_role("alert")).not_to_be_empty()
    teacher.fill("LaTeX", r"\frac{U}{P}")
    expect(teacher.scope.locator("output mfrac")).to_be_visible()
    teacher.check()
    teacher.press("Done")
    expect(teacher.field("Lead-in").locator("mfrac")).to_be_visible()
    keys.type("?")
    teacher.press("Add an option")
    for letter, text in zip("ABCDEF", ("One", "Two", "Three", "Four", "Five", "Six"), strict=True):
        teacher.fill(f"Option {letter}", text)
    teacher.press("Save as a draft")
    teacher.sees("Mark the key, by choosing")
    teacher.field("The key is F").check()
    teacher.press("Move F up")
    teacher.press("Remove option A")
    expect(preview(teacher).locator(".choice")).to_have_count(5)
    expect(preview(teacher).locator(".lab-table")).to_contain_text("128")
    teacher.check()

    item = school.item(save(teacher, "Save as a draft"))
    teacher.check()
    assert item["vignette"] == (
        f"{MARKUP} has 10⁵ many rods\n\nI. Fever\nII. Rash\n\n"
        f"{' | '.join(LAB_HEADINGS)}\nSodium | 128 | mmol/L | 135–145"
    )
    styles = [set(run) - {"type", "text"} for run in item["rich_vignette"][0]["content"]]
    assert styles == [set(), {"script"}, {"bold"}, {"italic"}]
    image, _, formula, mark = item["rich_lead_in"][0]["content"]
    assert (image["alt"], formula["latex"], mark["text"]) == ("A red square", r"\frac{U}{P}", "?")
    assert options_of(item, "text", "correct") == [
        (text, text == "Six") for text in ("Two", "Three", "Four", "Six", "Five")
    ]
    edit(teacher, item["id"])
    teacher.check()
    save(teacher)
    teacher.sees("Nothing was changed.")
    teacher.forgive(422)


def test_a_question_pasted_from_word_fills_the_fields_and_can_be_undone(school, teacher):
    page = teacher.page
    page.goto("/items/new")
    # Word also offers a picture of what was copied.
    paste(teacher, "Vignette", html=WORD_QUESTION, text="10.5 mg", image=png())
    teacher.sees("has filled the fields")
    expect(teacher.field("The key is B")).to_be_checked()
    page.keyboard.press("Control+z")
    expect(teacher.field("Option B")).to_have_text("")
    teacher.press("Redo")
    lost = '<p>H<sub>2</sub>O <img src="file:///C:/Temp/clip_image002.png"></p>'
    paste(teacher, "Rationale", html=from_word(lost), text="H2O")
    teacher.sees("A picture did not come with the text.")
    paste(teacher, "Option A", "drop", image=png("blue"))
    teacher.fill("What it shows", "A blue square")
    teacher.press("Done")
    teacher.field("Vignette").get_by_text("128").click()
    teacher.press("Add a column")
    page.keyboard.type("low")
    teacher.press("Add a row")
    page.keyboard.type("Urea")
    teacher.check()

    item = school.item(save(teacher, "Save as a draft"))
    words, rows = item["vignette"].replace("μ", "µ").split("\n\n")
    assert words == "A child gets 25 µg, then 0.5 mg, for 10⁵ organisms."
    assert [row.strip(" |") for row in rows.split("\n")] == [
        "Sodium | 128 | low",
        "Urea",
        "pH | 7.40",
    ]
    assert options_of(item, "text", "correct") == [
        ("S. aureus", False),
        ("E. coli", True),
        ("P. mirabilis", False),
    ]
    assert [image["alt"] for image in item["options"][0]["images"]] == ["A blue square"]
    assert item["rationale"] == "H₂O"


def test_a_changed_key_shows_which_reasons_go_and_one_can_be_kept(school, teacher):
    item = add(school, rationale="Bile is made by hepatocytes.")
    edit(teacher, item)
    teacher.field("The key is B").check()
    expect(teacher.page.locator(".outdated:visible")).to_have_count(3)
    teacher.check()
    teacher.press("Keep the reason for A")
    expect(teacher.page.locator(".outdated:visible")).to_have_count(2)
    save(teacher)
    saved = school.item(item)
    assert options_of(saved, "reason") == [("It makes bile.",), ("",), ("It filters blood.",)]
    assert saved["rationale"] == ""

    edit(teacher, item)
    teacher.fill("Option C", "Kidney")
    save(teacher)
    teacher.sees("the reason for C")
    assert school.item(item)["options"][2]["reason"] == ""


def test_unsaved_work_outlasts_escape_a_reload_and_a_refusal(school, teacher):
    item = add(school, "Which organ stores glycogen?", vignette="As  it was\ntyped.")
    page = teacher.page
    edit(teacher, item)
    teacher.fill("Lead-in", "Which organ makes urea?")
    teacher.press("Add an option")
    page.keyboard.type("Lung")
    page.keyboard.press("Escape")
    teacher.sees("Edits not saved")
    page.reload()
    teacher.sees("Edits not saved")
    teacher.press("Edit")
    school.teacher.post(f"/v1/items/{item}/versions", {"version": 1, "rationale": "A colleague's."})
    teacher.press("Save")
    with page.expect_navigation():
        teacher.press("Show it as it is now")
    teacher.press("Edit")
    teacher.sees("This was changed while you were typing.")
    save(teacher)
    saved = school.item(item)
    assert (saved["lead_in"], saved["options"][3]["text"]) == ("Which organ makes urea?", "Lung")
    assert (saved["vignette"], saved["rationale"]) == ("As  it was\ntyped.", "A colleague's.")
    expect(page.get_by_text("Edits not saved")).to_be_hidden()

    edit(teacher, item)
    teacher.fill("Option A", "A slip")
    page.reload()
    teacher.press("Edit")
    teacher.press("Discard them")
    expect(teacher.field("Option A")).to_have_text("Liver")
    teacher.forgive(409, 412)


def test_unsaved_work_never_takes_back_a_colleagues_key(school, teacher):
    item = add(school, "Which organ stores iron?")
    edit(teacher, item)
    teacher.fill("Option A", "The liver")
    first, second, third = school.item(item)["options"]
    options = [third, first | {"correct": False}, second | {"correct": True}]
    school.teacher.post(f"/v1/items/{item}/versions", {"version": 1, "options": options})
    teacher.page.reload()
    teacher.press("Edit")
    teacher.sees("Your colleague has changed the key to C, and that stays.")
    save(teacher)
    expected = [(third["text"], False), ("The liver", False), (second["text"], True)]
    assert options_of(school.item(item), "text", "correct") == expected


def test_a_draft_with_no_key_gets_one_with_columns_and_its_links_in_one_save(school, teacher):
    course = f"/v1/courses/{school.course}"
    session = school.admin.post(f"{course}/sessions", {"title": "Reflexes", "week": 1})["id"]
    objective = {"text": "Predict the response to standing up", "session": session}
    objective = school.admin.post(f"{course}/objectives", objective)["id"]
    taken = school.take_items("1. What does a standing start do?\na. Up\nb. Down\n", "exam.txt")
    item = school.item(taken["items"][0]["item"])["id"]
    edit(teacher, item)
    teacher.sees("It needs a key, so mark one below.")
    teacher.field("The key is A").check()
    teacher.press("Set the options in columns")
    teacher.fill("Heading of column 1", "Pulse")
    teacher.fill("Heading of column 2", "Preload")
    teacher.field("Option A, Preload").click()
    teacher.press("Down arrow")
    teacher.press("Save")
    teacher.sees("Option B has nothing under “Preload”.")
    paste(teacher, "Option B, Preload", html="<p>10<sup>3</sup></p>", text="103")
    teacher.scope.get_by_text("Objectives and concepts").click()
    teacher.field("Predict the response").check()
    teacher.field("Add a concept").select_option(label="Digoxin")
    expect(preview(teacher).get_by_role("radio", name="B Pulse: Down Preload: 10³")).to_be_visible()
    teacher.check()
    save(teacher)
    saved = school.item(item)
    assert options_of(saved, "cells", "correct") == [(["Up", "↓"], True), (["Down", "10³"], False)]
    assert (saved["option_columns"], saved["concept_name"]) == (["Pulse", "Preload"], "Digoxin")
    assert saved["objectives"] == [objective]


def test_concepts_that_a_colleague_has_changed_meanwhile_are_not_overwritten(school, teacher):
    item = add(school, "Which organ clears a drug first?")
    edit(teacher, item)
    teacher.scope.get_by_text("Objectives and concepts").click()
    teacher.field("Add a concept").select_option(label="Digoxin")
    school.teacher.put(f"/v1/items/{item}/alignment", {"concepts": [school.concepts["Warfarin"]]})
    teacher.press("Save")
    teacher.sees("its objectives or concepts have changed meanwhile")
    assert school.item(item)["concept_name"] == "Warfarin"
    teacher.forgive(412)


def test_merged_cells_follow_a_tables_rows_and_columns(school, teacher):
    cells = "<tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d<tr><td>e<td>f<td>g"
    teacher.page.goto("/items/new")
    paste(teacher, "Rationale", html=f"<table>{cells}</table>", text="a")
    for cell, change in (("c", "Add a column"), ("b", "Add a row"), ("g", "Remove the column")):
        teacher.field("Rationale").get_by_text(cell).click()
        teacher.press(change)
    rows = teacher.field("Rationale").locator("tr")
    spans = "rows => rows.map(r => [...r.cells].map(c => c.textContent + c.colSpan + c.rowSpan))"
    assert rows.evaluate_all(spans) == [
        ["a13", "b21"],
        ["11", "11"],
        ["c11", "11"],
        ["e11", "f11", "11"],
    ]


def test_a_case_is_shared_joined_added_to_and_left(school, teacher):
    case = "A sailor has bleeding gums."
    first = add(school, "Which organ stores the vitamin?", vignette=case)
    second = add(school, "Which organ absorbs the vitamin?")
    third = add(school, "Which organ excretes the vitamin?", vignette="Its own.")
    edit(teacher, first)
    teacher.press("Share this case")
    teacher.fill("Find the question", "absorbs")
    teacher.press("Share with it : Which organ absorbs")
    teacher.check()
    save(teacher)
    teacher.sees("2 questions share this case")

    edit(teacher, third)
    teacher.press("Use another question's case")
    teacher.fill("Find the question", "sailor stores")
    teacher.press("Use its case : Which organ stores")
    expect(teacher.field("Vignette")).to_have_text(case)
    save(teacher)
    teacher.follow("Write another question on this case")
    paste(teacher, "Lead-in", text="What is missing?\n*a. Ascorbate\nb. Niacin")
    teacher.sees("has filled the fields")
    fourth = save(teacher, "Save as a draft")
    teacher.sees("4 questions share this case")
    teacher.check()

    edit(teacher, second)
    teacher.press("Leave the case")
    save(teacher)
    items = [school.item(item) for item in (first, second, third, fourth)]
    assert {item["vignette"] for item in items} == {case}
    assert [bool(item.get("case")) for item in items] == [True, False, True, True]


def test_a_rich_case_shows_in_an_exam_and_its_result_on_a_phone(school, teacher, visit):
    course = f"/v1/courses/{school.course}"
    image = school.teacher.call("POST", f"{course}/images", files={"file": ("a.png", png())})["id"]
    first = school.teacher.post(f"{course}/items", rich_question(image, MARKUP))["id"]
    second = add(school, "Which organ clears the drug?", join_case_of=first)
    teacher.page.goto(f"/courses/{school.course}/workbench?mode=review&item={first}")
    expect(teacher.page.locator("#item .question .lab-table")).to_be_visible()
    teacher.check()
    school.approve(first, second)
    school.items += [first, second]
    school.student("reader")
    exam = school.set_exam([-2, -1])
    teacher.page.goto(exam.removeprefix("/v1"))
    teacher.sees("Questions 1 and 2 share this case")
    expect(
        teacher.page.get_by_role("link", name="Which organ clears the drug?", exact=True)
    ).to_be_visible()
    teacher.press("Show : question 1")
    expect(teacher.scope.locator("mfrac")).to_be_visible()
    teacher.check()

    student = visit(school.details("reader"), PHONE)
    page = student.page
    student.follow("My exams")
    student.press("Start")
    student.press("Start the clock")
    student.sees("Questions 1 and 2 share this case")
    shown = page.locator("section[data-number='1']")
    expect(shown.get_by_alt_text("A rhythm strip")).to_have_js_property("naturalWidth", 8)
    assert shown.get_by_role("group", name="Table").evaluate(
        "it => it.scrollWidth > it.clientWidth"
    )
    shown.get_by_role("radio").first.focus()
    page.keyboard.press("ArrowDown")
    expect(shown.get_by_role("radio", checked=True)).to_have_accessible_name(
        "B Heart rate: ↓ Preload: ↔ Contractility: ↑"
    )
    student.check()
    student.press("Hand in")
    with page.expect_navigation():
        student.press("Hand in now")

    school.publish(exam, closes=0)
    school.teacher.put(f"{exam}/release", {"scores": True, "answers": True})
    page.reload()
    student.sees("Questions 1 and 2 share this case")
    expect(page.locator(".in-columns .key")).to_contain_text("Chosen, right")
    expect(page.locator(".prose sup")).to_have_text("2+")
    student.check()

"""Marking keys, and acting on many questions at once, in Chromium."""

from playwright.sync_api import expect

from journey_item_bank.formats.detection import read_items
from tests.harness.browser import MARKUP, PHONE
from tests.harness.waiting import until
from tests.item_bank.test_keyless import KEYLESS, PICTURED

NERVES = "vagus", "radial", "ulnar", "median", "sciatic", "femoral", "facial", "tibial", "axillary"
MANY = "id,stem,A,B,C,answer\n" + "".join(
    f"M-{nerve}-{part},What is the {part} of the {nerve} nerve?,Its {nerve} {part},Its root,Any,A\n"
    for nerve in NERVES
    for part in ("origin", "course", "supply")
)


def count(school, **query):
    return len(school.teacher.get("/v1/item-selection", **query))


def test_a_director_chooses_across_pages_and_is_told_what_happens_and_what_is_left(school, visit):
    school.take_items(MANY)
    planted = school.take_items(KEYLESS)["items"][1]["item"]
    edit = {"version": 1, "lead_in": f"Which is it? {MARKUP}"}
    task = school.teacher.post(f"/v1/items/{planted}/versions", edit)["task"]
    school.once(f"/v1/review/tasks/{task}", "open")
    until(lambda: len(school.tasks()) == 30)
    assert school.director
    director = visit(school.details("director"))
    page = director.page
    page.goto("/items")
    page.get_by_role("checkbox").first.check()
    director.follow("Next")
    page.get_by_role("checkbox").first.check()
    director.sees("2 questions chosen, 1 on other pages")
    director.press("Tag")
    director.fill("Tags", "resit")
    director.press("Show what it would do")
    director.press("Tag 2 questions")
    director.sees("2 questions tagged.")
    director.press("Close")
    director.sees("No question is chosen")
    assert count(school, tag="resit") == 2

    page.goto("/items")
    director.press("Choose every question")
    director.sees("30 questions chosen")
    director.check()
    director.press("Export these")
    director.sees("2 questions left out: It needs a key")
    with page.expect_download() as downloading:
        director.press("Download CSV")
    assert len(read_items(downloading.value.path().read_bytes()).entries) == 28
    director.check()
    director.press("Close")
    director.press("Approve")
    director.sees("28 questions will be approved")
    director.check()
    assert count(school, status="approved") == 0
    director.press("Approve 28 questions")
    director.sees("28 questions approved.")
    director.sees("2 questions left out: It needs a key")
    assert count(school, status="approved") == 28
    director.press("Close")

    page.goto("/items?needs=key")
    director.check()
    director.press("The key is B: Digoxin")
    director.sees("The key is B: Digoxin. It now waits for review.")
    assert count(school, needs_key=True) == 1


def test_a_teacher_sees_a_file_as_it_will_look_and_works_through_the_queue_on_a_phone(
    school, visit
):
    school.take_items(KEYLESS)
    teacher = visit(school.details("teacher"), PHONE)
    page = teacher.page
    page.goto("/items/import")
    teacher.attach("File", "a.xml", PICTURED)
    page.get_by_label("The questions are for").select_option("practice")
    teacher.press("Check the file")
    teacher.sees("The new questions are for practice")
    expect(page.get_by_role("region", name="Changes")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("The questions are for")).to_have_value("secure")
    teacher.attach("File", "a.xml", PICTURED)
    teacher.press("Check the file")
    shown = page.get_by_role("region", name="The questions, as they will look")
    expect(shown).to_contain_text("lost.png")
    expect(shown.locator(".key")).to_contain_text("Atrial flutter")
    shown.scroll_into_view_if_needed()
    expect(shown.get_by_role("img")).to_have_js_property("naturalWidth", 8)
    teacher.check()
    teacher.press("Apply the import")
    teacher.sees("See them in the bank")

    until(lambda: len(school.tasks()) == 4)
    page.goto("/review")
    teacher.check()
    teacher.press("The key is B: Phrenic")
    teacher.sees("It now waits for review")
    until(lambda: len(school.tasks(detail="Needs a key")) == 1 and len(school.tasks()) == 4)
    page.reload()
    teacher.press("Choose every question")
    teacher.sees("4 questions chosen")
    teacher.press("Approve")
    teacher.sees("1 question left out: Part of it could not be read faithfully")
    teacher.check()
    teacher.press("Approve 2 questions")
    teacher.sees("2 questions approved.")
    teacher.press("Close")
    assert count(school, status="approved") == 2


def test_a_teacher_is_told_that_past_answers_will_count_before_concepts_are_found(school, visit):
    bank = "id,stem,A,B,C,answer\nO,What does oxytocin cause?,Milk ejection,Thirst,Fever,A"
    item = school.item(school.take_items(bank)["items"][0]["item"])["id"]
    as_stored = "UPDATE item_bank.items SET targets = '[]', placement = '{}' WHERE id = $1"
    school.installation.sql(as_stored, item)
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/items/{item}")
    teacher.follow("Find concepts for such questions")
    teacher.press("Choose every question")
    teacher.sees("1 question chosen")
    teacher.press("Find concepts")
    teacher.sees("Past answers will then count for those concepts")
    teacher.check()
    assert count(school, needs_concept=True) == 1
    teacher.press("Match 1 question")
    teacher.sees("1 question matched to concepts.")
    until(lambda: school.item(item)["concept_name"] == "Oxytocin")
    until(lambda: "oxytocin" in school.edges("TARGETS"))
    teacher.page.goto(f"/items/{item}")
    teacher.follow("Oxytocin")
    expect(teacher.page.get_by_role("heading", name="Oxytocin", level=1)).to_be_visible()
    teacher.check()

    other = school.take_items("id,stem,A,B,answer\nP,Which is it?,One,Two,A")["items"][0]["item"]
    teacher.page.goto(f"/items/{school.item(other)['id']}")
    teacher.press("Concepts")
    teacher.field("Add a concept").select_option(label="Oxytocin")
    teacher.press("Save")
    until(lambda: "Oxytocin" in [target["name"] for target in school.item(other)["targets"]])

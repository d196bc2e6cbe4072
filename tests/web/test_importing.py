"""Checking, confirming and undoing an import, in Chromium."""

from playwright.sync_api import expect

from tests.curriculum.ilios_samples import INVENTORY
from tests.harness.browser import MARKUP, PHONE
from tests.harness.course_map import DIGOXIN, ILOS, CourseMap
from tests.harness.questions import QUESTIONS
from tests.harness.waiting import until

HEART = "Explain how drugs strengthen the failing heart."


def test_an_admin_sees_old_and_new_words_confirms_them_and_undoes_the_import(school, visit):
    school.take("ilos", ILOS)
    admin = visit(school.details("admin"))
    page = admin.page
    page.goto("/imports/ilos")
    more = "".join(f"CV-1,X-{number},Explain topic {number}.,\n" for number in range(205))
    admin.attach("File", f"{MARKUP}.csv", ILOS.replace(HEART, DIGOXIN) + more)
    admin.press("Check the file")
    expect(page.locator("del").first).to_contain_text(HEART)
    expect(page.locator("ins").first).to_contain_text(DIGOXIN)
    admin.press("Show the next changes")
    admin.sees("Explain topic 204.")
    admin.check()
    admin.press("Back to the first changes")
    admin.press("Apply the import")
    admin.sees("must be confirmed first")
    admin.forgive(409)
    page.get_by_label("I have read each warning").check()
    admin.press("Apply the import")
    admin.follow("See what it changed")
    admin.sees("Sample admin")
    admin.follow("Undo this import")
    admin.press("Take back 206 changes")
    admin.sees("This has been taken back.")
    assert CourseMap(school).ilo("ILO-1")["text"] == HEART


def test_a_teacher_finds_and_undoes_an_import_of_questions(school, visit):
    school.take("ilos", ILOS)
    teacher = visit(school.details("teacher"), PHONE)
    teacher.page.goto("/items/import")
    teacher.attach("File", "quiz.csv", QUESTIONS)
    teacher.press("Check the file")
    expect(teacher.page.locator(".proofs .key").first).to_contain_text("Digoxin")
    teacher.check()
    teacher.press("Apply the import")
    teacher.sees("See them in the bank")
    teacher.page.goto(f"/courses/{school.course}")
    teacher.follow("Imports")
    teacher.check()
    expect(teacher.page.locator("tbody tr")).to_have_count(1)
    teacher.follow("quiz.csv")
    teacher.check()
    teacher.follow("Undo this import")
    teacher.check()
    teacher.press("Take back 3 changes")
    teacher.sees("Undone by")
    assert {item["status"] for item in school.teacher.get("/v1/items")["items"]} == {"retired"}


def test_a_session_from_ilios_is_edited_on_its_page_and_its_hours_are_reported(school, visit):
    admin = visit(school.details("admin"))
    page = admin.page
    page.goto("/imports/ilios")
    admin.attach("File", "report.xml", INVENTORY)
    admin.press("Check the file")
    admin.sees("Lecture (IM013)")
    admin.check()
    admin.press("Apply the import")
    admin.sees("See what it changed")
    page.goto(f"/courses/{school.course}")
    admin.follow("Details")
    admin.fill("Hours", "1.25")
    admin.field("Main instructional method").select_option(label="Simulation (IM025)")
    for name in ("Lecture (IM013)", "Sample teacher"):
        page.get_by_role("checkbox", name=name).check()
    admin.fill("Guests who are not listed", MARKUP)
    admin.fill("Keywords", "Shock, Septic")
    admin.check()
    admin.press("Save")
    row = page.get_by_role("row").filter(has_text="Shock, Septic")
    shown = ["1.25", "Simulation (IM025)Lecture (IM013)", f"Sample teacher{MARKUP}"]
    expect(row.get_by_role("cell")).to_contain_text(shown)
    admin.check()
    until(lambda: school.admin.get("/v1/hours")["total"]["hours"] == 6.0833)
    page.goto("/compliance/hours")
    admin.sees("No hours are given for 1 of 5 sessions")
    expect(page.get_by_role("row").filter(has_text="Simulation")).to_contain_text("1.25")
    admin.check()
    page.goto("/guests")
    admin.sees(MARKUP)
    admin.check()

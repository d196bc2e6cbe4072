"""Checking, confirming and undoing an import, in Chromium."""

from playwright.sync_api import expect

from tests.harness.browser import MARKUP, PHONE
from tests.harness.course_map import DIGOXIN, ILOS, CourseMap
from tests.harness.questions import QUESTIONS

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

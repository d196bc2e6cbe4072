"""A teacher's journey with results from another system, in Chromium."""

from playwright.sync_api import expect

from tests.harness.classroom import SAMPLES, Classroom
from tests.mastery.test_corrections import rekey, scores


def test_a_teacher_imports_results_links_a_column_and_rescores_after_a_rekey(installation, visit):
    school = Classroom(installation)
    students = school.enrol(2)
    school.record(
        *[{"id": "a", "student": "X9", "item": "Z", "time": "2026-03-01T09:00Z", "score": 1}]
    )
    teacher = visit(school.details("teacher"))
    page = teacher.page
    page.goto("/analyses")
    teacher.attach("File", "quiz.csv", "Student,First\nS0,B\nS1,A\n")
    teacher.fill("Exam's name", "Paper quiz")
    teacher.fill("Its day", "2026-03-02")
    teacher.press("Check the file")
    teacher.sees("Sample S1")
    teacher.check()
    teacher.press("Apply the import")
    expect(page.get_by_role("heading", name="Imported", exact=True)).to_be_visible()

    page.goto("/analyses")
    teacher.follow("Paper quiz")
    teacher.sees("Not linked")
    teacher.follow("Link")
    teacher.check()
    page.get_by_role("button", name=SAMPLES[0][0][:40]).click()
    teacher.sees("Which question each column is")
    school.rest()
    assert scores(school, students["S0"]) == [0]

    rekey(school, 0, "B")
    teacher.follow("Notifications")
    teacher.sees("1 exam still has the old key")
    page.goto(f"/items/{school.items[0]}")
    teacher.sees("The exam's key is A, and the bank's is B.")
    teacher.check()
    teacher.press("Rescore with B")
    expect(teacher.button("Undo the rescoring")).to_be_visible()
    assert scores(school, students["S0"]) == [1]
    teacher.follow("Paper quiz")
    teacher.check()

    admin = visit(school.details("admin"))
    admin.page.goto("/integrations/ids")
    admin.sees("X9")
    admin.check()
    admin.follow("Link")
    admin.check()
    admin.press("Link it in all exams")
    expect(admin.page.get_by_role("rowheader")).to_have_text(["X9"])

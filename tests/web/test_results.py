"""A teacher's journey with results from another system, in Chromium."""

from playwright.sync_api import expect

from tests.harness.classroom import SAMPLES, Classroom
from tests.mastery.test_imports_and_rescoring import rekey, scores


def test_a_teacher_imports_results_links_a_column_and_rescores_after_a_rekey(installation, visit):
    school = Classroom(installation)
    students = school.enrol(2)
    school.record(
        *[{"id": "a", "student": "X9", "item": "Z", "time": "2026-03-01T09:00Z", "score": 1}]
    )
    teacher = visit(school.details("teacher"))
    page = teacher.page
    page.goto("/analyses")
    teacher.attach("File", "quiz.csv", "Student,First,Q3\nS0,B,A\nS1,A,A\n")
    teacher.fill("Exam's name", "Paper quiz")
    teacher.fill("Its day", "2026-03-02")
    teacher.press("Check the file")
    teacher.sees("Sample S1")
    teacher.sees("Only a number ties Q3")
    teacher.check()
    page.get_by_label("Numbered columns").select_option("leave")
    teacher.press("Check the file")
    teacher.sees("No question is linked to Q3")
    teacher.press("Apply the import")
    expect(page.get_by_role("heading", name="Imported", exact=True)).to_be_visible()

    page.goto("/analyses")
    teacher.follow("Paper quiz")
    teacher.sees("Not linked")
    teacher.press("Link these to the questions with their ids")
    teacher.follow("Change")
    teacher.press("Undo the link")
    teacher.sees("The bank's question with this id")
    teacher.follow("Link")
    teacher.check()
    teacher.press(f"Link it : {SAMPLES[0][0][:40]}")
    teacher.sees("Which question each column is")
    school.rest()
    assert scores(school, students["S0"]) == [0]

    rekey(school, 0, "B")
    teacher.follow("Notifications")
    teacher.sees("1 exam still has the old key")
    page.goto(f"/courses/{school.course}/workbench?mode=review&item={school.items[0]}")
    teacher.sees("The key was “Digoxin”")
    page.goto(f"/items/{school.items[0]}")
    teacher.sees("The key was “Digoxin”")
    teacher.sees("The exam's key is A, and the bank's is B.")
    teacher.check()
    teacher.press("Rescore with B")
    expect(teacher.button("Undo the rescoring")).to_be_visible()
    assert scores(school, students["S0"]) == [1]
    teacher.follow("Paper quiz")
    teacher.check()
    teacher.press("Link these to the questions with their ids")
    expect(page.get_by_text("Not linked")).to_have_count(0)

    admin = visit(school.details("admin"))
    admin.page.goto("/integrations/ids")
    admin.sees("X9")
    admin.check()
    admin.follow("Link")
    admin.check()
    admin.press("Link it in all exams")
    expect(admin.page.get_by_role("rowheader")).to_have_text(["X9"])

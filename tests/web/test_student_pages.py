"""A class's journeys, in Chromium: setting an exam, sitting it, practice, and advising."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.harness.browser import PHONE
from tests.harness.classroom import KEYS, SAMPLES, Classroom, attempt, sit
from tests.harness.waiting import until


@pytest.fixture(scope="module")
def school(installation):
    return Classroom(installation, use="practice")


def test_an_advisor_goes_from_an_alert_to_an_intervention(school, visit):
    """First, while no other test's students are in the class to take its few alerts."""
    students = school.enrol(10)
    account = school.add_person("advisor", "advisor")
    school.admin.put(f"/v1/people/{students['S0']}/advisors/{account.id}")
    school.record(
        *(
            attempt(name, number, name != "S0", number, exam="Quiz")
            for name in students
            for number in range(len(SAMPLES))
        )
    )
    dates = [{"title": "Final", "day": str(datetime.now(UTC).date() + timedelta(weeks=3))}]
    school.teacher.put(f"/v1/courses/{school.course}/exam-dates", {"dates": dates})
    advisor = visit(school.details("advisor"))
    page = advisor.page
    school.admin.post("/v1/early-warning/forecasts", None)
    until(lambda: account.get("/v1/alerts")["items"])
    expect(page.locator("#bell")).to_contain_text("1 unread")

    advisor.follow("Notifications")
    advisor.press("Open")
    advisor.sees("below the class")
    advisor.follow("Sample S0")
    expect(
        page.locator(".card", has=page.get_by_role("heading", name="Root causes"))
    ).to_contain_text("Digoxin")
    advisor.press("Log an intervention")
    advisor.field("What was done").select_option("tutoring")
    advisor.fill("Note", "Twice a week until the final.")
    advisor.check()
    advisor.press("Log it")
    advisor.sees("The intervention is logged.")
    advisor.press("Close the alert")
    advisor.sees("The alert is closed.")
    advisor.follow("Interventions")
    advisor.sees("Twice a week until the final.")

    assert account.get("/v1/alerts")["items"] == []
    seen = account.get(f"/v1/courses/{school.course}/cohort/students")
    assert [each["student"] for each in seen] == [students["S0"]]
    assert school.add_person("another", "advisor").get("/v1/interventions")["items"] == []
    (week,) = account.get(f"/v1/students/{students['S0']}/progress")
    assert week == {"monday": "2026-03-02", "answers": len(SAMPLES), "share_right": 0}


def test_a_student_practices_on_a_phone_and_gets_feedback(school, visit):
    school.student("practising")
    student = visit(school.details("practising"), PHONE)
    page = student.page
    student.follow("Start practicing")
    student.fill("Questions", "2")
    student.press("Start")
    for is_right, verdict, onward in (
        (True, "That is right", "Next"),
        (False, "Not this time", "See"),
    ):
        expect(student.button("Check my answer")).to_be_visible()
        stem = page.locator(".lead-in").inner_text()
        (_, key, other, *_) = next(each for each in SAMPLES if each[0] == stem)
        page.get_by_label(key if is_right else other).check()
        student.check()
        student.press("Check my answer")
        student.sees(verdict)
        student.sees(f"It is {key}.")
        student.check()
        page.locator("main .primary", has_text=onward).click()
    student.sees("1 of 2 right")
    student.follow("Home")
    student.sees("The five weakest areas")


def test_an_exam_is_built_sat_through_a_reload_and_an_outage_and_released(school, visit):
    account = school.student("sitting")
    teacher = visit(school.details("teacher"))
    teacher.follow("Exams")
    teacher.follow("New exam")
    teacher.fill("Title", "Block exam")
    teacher.fill("Questions", "4")
    teacher.press("Check the blueprint")
    teacher.sees("It can't be met")
    teacher.field("From").select_option("practice")
    teacher.field("Only questions that none").uncheck()
    teacher.press("Assemble the exam")
    teacher.press("Pin")
    teacher.sees("Pinned")
    teacher.check()
    teacher.page.get_by_role("link", name="Swap").last.click()
    teacher.sees("Swap question 4")
    teacher.check()
    teacher.press("Put in the best")
    teacher.sees("Swapped.")
    teacher.press("Publish")
    local_time = "hours => new Date(Date.now() + hours * 36e5).toLocaleString('sv').slice(0, 16)"
    for label, hours in ("Opens", -1), ("Closes", 1):
        teacher.fill(label, teacher.page.evaluate(local_time, hours).replace(" ", "T"))
    teacher.fill("Minutes allowed", "30")
    teacher.fill("Pass mark", "60")
    teacher.press("Publish and tell")
    teacher.sees("Published.")
    exam = school.teacher.get(f"/v1{teacher.page.url.removeprefix(school.installation.url)}")
    keys = [each["key"] for each in exam["questions"]]
    assert exam["publication"]["pass_mark"] == 0.6

    student = visit(school.details("sitting"), PHONE)
    page = student.page
    student.follow("My exams")
    student.press("Start")
    student.press("Start the clock")

    def answer(number):
        page.locator(f"[name=answer-{number}][value={keys[number - 1]}]").check()

    answer(1)
    student.press("Next")
    answer(2)
    student.press("Flag")
    path = f"/v1/sittings/{page.locator('main').get_attribute('data-sitting')}"
    until(lambda: account.get(path)["questions"][1]["flagged"])
    student.sees("All answers are saved")
    page.reload()
    student.sees("Question 2 of 4")
    student.sees("2 of 4 answered, 1 flagged.")
    expect(page.get_by_role("timer")).to_contain_text("29:")
    student.check()

    page.route("**/api/**", lambda route: route.abort())
    student.press("Next")
    answer(3)
    student.sees("Not saved yet")
    page.reload()
    student.sees("3 of 4 answered")
    assert account.get(path)["answered"] == 2
    page.unroute("**/api/**")
    student.sees("All answers are saved")
    student.forgive("ERR_FAILED")
    assert [each["chosen"] for each in account.get(path)["questions"]] == [*keys[:3], None]
    student.press("Hand in")
    student.press("Hand in now")
    student.sees("3 of 4 answers are saved")

    closed = exam["publication"] | {"closes_at": datetime.now(UTC).isoformat()}
    school.teacher.put(f"/v1/exams/{exam['id']}/publication", closed)
    teacher.follow("Results")
    teacher.press("Release")
    teacher.field("Their scores").check()
    teacher.press("Save")
    teacher.sees("Saved.")
    page.reload()
    student.sees("3 of 4 right")
    student.sees("Passed")


def test_a_student_is_told_of_an_answer_that_came_after_the_end(school, visit):
    account = school.student("late")
    exam = school.set_exam(range(2))
    sitting = account.post(f"{exam}/sittings", None)["id"]
    student = visit(school.details("late"))
    student.page.clock.install()
    student.page.goto(f"/sittings/{sitting}")
    student.check()
    account.put(f"/v1/sittings/{sitting}/answers/1", {"option": "D", "sequence": 2**62})
    student.page.locator("[name=answer-1][value=C]").click()
    student.sees("changed later, in another window")
    expect(student.page.locator("[name=answer-1][value=D]")).to_be_checked()

    account.put(f"/v1/sittings/{sitting}/end")
    student.page.locator(f"[name=answer-1][value={KEYS[0]}]").check()
    student.sees("Not saved: question 1")
    student.page.clock.fast_forward("00:31")
    student.sees("Your change to question 1 did not reach us")
    student.page.reload()
    student.sees("Your last change to question 1 did not reach us")
    student.forgive(409)
    school.student("other").put(f"/v1/sittings/{sitting}/flags/1", {"flagged": True}, 404)


def test_pages_are_closed_during_an_exam_and_lead_back_to_it(school, visit):
    section = school.admin.post(f"/v1/courses/{school.course}/sections", {"name": "Apart"})["id"]
    account = school.student("tempted", "Apart")
    exam = school.set_exam(range(3), section=section, pass_mark=0.667)
    sitting = sit(account, exam, "AB", finish=False).removeprefix("/v1")
    student = visit(school.details("tempted"))
    student.sees("Quiz is under way")
    for path in ("/practice", "/my/mastery", "/history", f"/courses/{school.course}"):
        student.page.goto(path)
        student.sees("You are sitting Quiz")
    student.check()
    student.forgive(409)
    student.follow("Go back to the exam")
    student.press("Hand in")
    student.press("Hand in now")
    student.sees("2 of 3 answers are saved")

    school.teacher.put(f"{exam}/release", {"scores": True})
    teacher = visit(school.details("teacher"))
    for reader, path in (student, f"{sitting}/result"), (teacher, f"{exam[3:]}/results"):
        reader.page.goto(path)
        reader.sees("The pass mark is 66.7%")
        expect(reader.page.get_by_text("66.7%", exact=True).first).to_be_visible()
        expect(reader.page.get_by_text("Passed", exact=True)).to_be_visible()

"""What was typed outlasts a refusal, an outage, a reload and the end of a sign-in."""

import pytest
from playwright.sync_api import expect

from tests.harness.course_map import CourseMap
from tests.harness.school import PASSWORD

TYPED = "Explain why this sentence took an hour to write."


@pytest.fixture
def teacher(school, visit):
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/courses/{school.course}/objectives")
    teacher.press("Add an objective")
    teacher.fill("Objective", TYPED)
    return teacher


def objectives(school):
    return [each["text"] for each in CourseMap(school).listed("objectives")]


def add(teacher):
    teacher.page.locator("main dialog[open]").get_by_role("button", name="Add", exact=True).click()


def test_an_ended_sign_in_asks_for_the_password_and_then_saves(school, teacher):
    teacher.context.clear_cookies()
    add(teacher)
    teacher.sees("Your sign-in has ended")
    teacher.check()
    teacher.fill("Password", "not the password")
    teacher.press("Sign in")
    teacher.sees("the password is wrong")
    teacher.fill("Password", PASSWORD)
    teacher.press("Sign in")
    teacher.sees("Added.")
    assert objectives(school) == [TYPED]
    teacher.forgive(401)


def test_a_refusal_and_a_reload_keep_the_text_and_a_lost_reply_saves_it_once(school, teacher):
    page = teacher.page
    teacher.fill("Code", "x" * 300)
    add(teacher)
    teacher.sees("Code: Use at most")
    page.reload()
    teacher.press("Add an objective")
    expect(teacher.field("Objective")).to_have_value(TYPED)
    teacher.fill("Code", "")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/api/**/objectives", lose_the_reply, times=1)
    add(teacher)
    teacher.sees("can't be reached")
    add(teacher)
    teacher.sees("Added.")
    assert objectives(school) == [TYPED]
    teacher.press("Add an objective")
    expect(teacher.field("Objective")).to_have_value("")
    teacher.forgive(422, "ERR_FAILED")

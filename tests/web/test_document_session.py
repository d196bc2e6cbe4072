"""Saying which session a file is, in Chromium."""

from tests.harness.course_map import CourseMap


def test_a_teacher_says_which_session_a_file_is_or_adds_one_for_it(school, visit):
    course = CourseMap(school).imported()
    document = school.upload()["id"]
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/documents/{document}")
    clots = course.listed("sessions")[1]["id"]
    teacher.page.get_by_label("This file is").select_option(clots)
    teacher.press("Save the session")
    teacher.sees("This file is Anticoagulants")
    teacher.check()

    teacher.press("It is a new session")
    teacher.press("Add the session")
    teacher.sees("This file is heart.")
    assert [session["title"] for session in course.listed("sessions")][2:] == ["heart"]

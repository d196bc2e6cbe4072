"""A withdrawn right ends in every service, long before its token would."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.school import PASSWORD, Client
from tests.harness.waiting import until

# A token lasts 300 s. `make bench` times the 2 s that are promised.
SOON = 20
OF_TEACHERS = (
    *("/v1/me", "/v1/courses", "/v1/items", "/v1/review/tasks", "/v1/notifications"),
    *("/v1/exams", "/v1/courses/{}/documents", "/v1/courses/{}/concepts"),
    *("/v1/search?q=heart", "/v1/alerts", "/v1/coverage/heatmap"),
)


def held(client):
    """Whoever holds the token alone, and does not refresh it."""
    return Client(client.installation, client.token)


def ends_everywhere(client, paths):
    for path in paths:
        until(lambda path=path: client.raw("GET", path).status_code == 401, SOON)


def _deactivate(school):
    school.admin.call("PATCH", f"/v1/people/{school.teacher.id}", json={"active": False})


def _change_password(school):
    change = {"current": PASSWORD, "password": "another sample password"}
    school.sign_in("teacher").put("/v1/me/password", change)


def _take_off_course(school):
    school.admin.call("DELETE", f"/v1/courses/{school.course}/teachers/{school.teacher.id}")


def _change_role(school):
    school.admin.call("PATCH", f"/v1/people/{school.teacher.id}", json={"role": "advisor"})


def _sign_out(school):
    body = {"refresh_token": school.teacher.refresh_token}
    Client(school.installation).post("/v1/tokens/revocation", body)


@pytest.mark.parametrize(
    "withdraw", [_deactivate, _change_password, _take_off_course, _change_role, _sign_out]
)
def test_a_teachers_token_ends_in_every_service(school, withdraw):
    teacher, paths = held(school.teacher), [path.format(school.course) for path in OF_TEACHERS]
    for path in paths:
        teacher.get(path)
    withdraw(school)
    ends_everywhere(teacher, [*paths, "/mcp"])
    assert held(school.admin).get("/v1/courses")["items"]


@pytest.mark.parametrize(
    "path", ["/v1/students/{student}", "/v1/courses/{course}/students/{student}"]
)
def test_an_erased_or_dropped_students_token_ends(school, path):
    student = school.add_person("student", "student", school.course)
    held(student).get("/v1/me/exams")
    school.admin.call("DELETE", path.format(course=school.course, student=student.id))
    ends_everywhere(held(student), ["/v1/me/exams", f"/v1/students/{student.id}/mastery"])


def test_a_lost_directorship_ends_the_token_and_a_refresh_gives_what_is_left(school):
    director = school.director
    school.admin.put(f"/v1/courses/{school.course}/teachers/{director.id}", {"director": False})
    ends_everywhere(held(director), ["/v1/courses"])
    assert director.get(f"/v1/courses/{school.course}")["code"] == "CV-1"


def test_a_gained_right_and_a_sign_out_elsewhere_end_no_token(school):
    elsewhere = school.sign_in("teacher")
    school.admin.put(f"/v1/courses/{school.add_course('GI-1')}/teachers/{school.teacher.id}", {})
    _sign_out(school)
    ends_everywhere(held(school.teacher), ["/v1/courses"])
    assert held(elsewhere).get("/v1/courses")["items"]


def test_an_open_stream_ends_with_its_token(school):
    url = school.installation.url + "/v1/notifications/events"
    headers = {"Authorization": f"Bearer {school.teacher.token}", "Accept": "text/event-stream"}
    with school.installation.http.stream("GET", url, headers=headers) as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: unread"
        _deactivate(school)
        deadline = time.monotonic() + SOON
        for _ in lines:
            assert time.monotonic() < deadline


def test_no_token_that_was_refreshed_during_a_withdrawal_keeps_the_right(school):
    body = {"refresh_token": school.teacher.refresh_token}

    def refresh_or_withdraw(number):
        if number == 20:
            return _take_off_course(school)
        return Client(school.installation).post("/v1/tokens/refresh", body)["access_token"]

    with ThreadPoolExecutor(6) as threads:
        tokens = [token for token in threads.map(refresh_or_withdraw, range(40)) if token]
    ends_everywhere(held(school.teacher), ["/v1/courses"])
    for token in tokens:
        reply = Client(school.installation, token).raw("GET", f"/v1/courses/{school.course}")
        assert reply.status_code in (401, 404)

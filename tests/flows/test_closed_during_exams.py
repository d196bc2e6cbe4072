"""From the start of an exam sitting until its end, nothing can give its student an answer."""

import re
from uuid import uuid4

import pytest

from tests.gateway.test_mcp import tools_of
from tests.harness.classroom import KEYS, Classroom, sit
from tests.harness.school import Client
from tests.harness.waiting import run

UNDER_WAY = "urn:journey:problem:exam-under-way"
# A route that is added to this list must show nothing of what a course teaches or asks.
OPEN = re.compile(
    r"""/v1/(
        me(/.*)? | people(/{\w+})? | headcounts | school | notifications(/.*)?
        | courses(/{course})? | course-terms | terms | units
        | exams/{exam}/sittings
        | sittings(/{sitting}(/(clock|end|(answers|flags)/{number}|images/{image}))?)?
    )""",
    re.VERBOSE,
)


@pytest.fixture(scope="module")
def room(installation):
    made = Classroom(installation, use="practice")
    made.illustrate(7)
    return made


def is_closed(client, method, path, **options):
    reply = client.raw(method, path, **options)
    return reply.status_code == 409 and reply.json()["type"] == UNDER_WAY


def test_every_route_of_every_service_is_closed_but_those_that_show_no_course_material(room):
    student = room.student()
    document = Client(room.installation).get("/openapi.json")
    asked = [
        (method.upper(), template, re.sub(r"{\w+}", str(uuid4()), template))
        for template, methods in document["paths"].items()
        for method, operation in methods.items()
        if operation["x-rule"] in ("student", "any member of the institution")
        and not OPEN.fullmatch(template)
    ]
    assert len(asked) > 10
    sitting = sit(student, room.set_exam(range(1)), "", finish=False)
    assert [name for method, name, path in asked if not is_closed(student, method, path)] == []
    assert not is_closed(room.student(), "GET", f"/v1/courses/{room.course}/ilos")
    student.put(f"{sitting}/end")
    assert [name for method, name, path in asked if is_closed(student, method, path)] == []


def test_earlier_practice_and_released_exams_are_closed_too(room):
    section = room.admin.post(f"/v1/courses/{room.course}/sections", {"name": "Earlier"})["id"]
    student = room.student(section="Earlier")
    earlier = room.set_exam([7], section=section)
    released = sit(student, earlier, KEYS[7])
    room.teacher.put(f"{earlier}/release", {"scores": True, "answers": True})
    image = student.get(f"{released}/result")["questions"][0]["images"][0]["url"]
    practice = "/v1/sittings/" + student.post(f"/v1/courses/{room.course}/practice", {})["id"]

    sitting = sit(student, room.set_exam([1], section=section), "", finish=False)
    for path in (image, f"{released}/result", practice, "/v1/sittings?mode=adaptive"):
        assert is_closed(student, "GET", path), path
    assert is_closed(student, "PUT", f"{practice}/answers/1", json={"option": "A"})
    assert is_closed(student, "PUT", f"{practice}/flags/1", json={"flagged": True})
    assert {each["mode"] for each in student.get("/v1/sittings")["items"]} == {"exam"}
    room.teacher.get(f"{released}/result")

    async def ask_a_tool():
        async with tools_of(room, student.token) as tools:
            return await tools.refusal("find_prerequisites", concept="digoxin")

    assert "You are sitting “Quiz”" in run(ask_a_tool())
    student.put(f"{sitting}/end")
    assert student.get(practice)["answered"] == 0
    assert student.raw("GET", image).is_success

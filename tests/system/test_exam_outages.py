"""An exam goes on while what it needs is down, and while what it doesn't need is."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

import httpx2
import pytest
from playwright.sync_api import expect

from journey_runtime.registry import service_names
from journey_stack import stores
from tests.harness.browser import visitors
from tests.harness.classroom import Classroom, sit
from tests.harness.questions import png
from tests.harness.school import PASSWORD, Client
from tests.harness.waiting import until
from tests.system.checks import restarted_with

# Long enough for a busy machine to stop something before the deadline.
SECONDS_LEFT = 4
# By then the jobs that end a sitting and close an exam have had their turn.
JOBS_HAVE_RUN = timedelta(seconds=3)


@pytest.fixture(scope="module")
def classroom(installed, own_stores):
    stores.up(own_stores[0], print)
    installed.start(*service_names())
    made = Classroom(installed, use="practice")
    made.illustrate(1)
    return made


@pytest.fixture
def room(classroom, system):
    return classroom


@pytest.fixture
def section(room, request):
    name = request.node.name[-50:]
    return name, room.admin.post(f"/v1/courses/{room.course}/sections", {"name": name})["id"]


def first_answer(client, method, path, **options):
    """The first that is no outage."""

    def answer():
        with suppress(httpx2.TransportError):
            reply = client.raw(method, path, **options)
            return reply if reply.status_code < 500 else None

    return until(answer)


def bring_the_end_near(room, exam, section):
    window = room.publish(exam, opens=-60, closes=SECONDS_LEFT, section=section)["publication"]
    return datetime.fromisoformat(window["closes_at"])


@pytest.mark.parametrize("part", ["postgres", "exams", "gateway", "web"])
def test_an_outage_across_the_deadline_gives_its_time_back(room, section, own_stores, part):
    system = room.installation
    student, latecomer = (room.student(section=section[0]) for _ in range(2))
    exam = room.set_exam(section=section[1])
    sitting = sit(student, exam, "A", finish=False)
    practice = latecomer.post(f"/v1/courses/{room.course}/practice", {"mode": "timed"})
    if part == "exams":
        # It reaches Postgres and no student, and so must end nothing.
        system.launch("exams", "2")
        until(lambda: "started on" in system.log("exams2"))
    deadline = bring_the_end_near(room, exam, section[1])
    if part == "postgres":
        stores.stop_store(own_stores[0], part, kill=True)
    else:
        system.kill(part)
    stopped_at = datetime.now(UTC)
    until(lambda: datetime.now(UTC) > deadline + JOBS_HAVE_RUN)
    if part == "postgres":
        stores.up(own_stores[0], print)
    else:
        system.launch(part)

    released = first_answer(room.teacher, "PUT", f"{exam}/release", json={"scores": True})
    assert released.status_code == 409
    saved = first_answer(student, "PUT", f"{sitting}/answers/2", json={"option": "B"})
    assert saved.status_code == 200
    (outage, *_) = until(lambda: room.teacher.get(exam)["outages"])
    system.stop("exams2")
    assert datetime.fromisoformat(outage["began_at"]) <= stopped_at
    assert outage["sittings"] == 1
    assert student.get(sitting)["seconds_given_back"] >= outage["seconds"] > JOBS_HAVE_RUN.seconds
    assert latecomer.get(f"/v1/sittings/{practice['id']}")["seconds_given_back"] > 0
    sit(latecomer, exam, "A", finish=False)

    # A change to something else keeps what was given, and closing early still closes.
    window = room.teacher.get(exam)["publication"]
    given = student.get(sitting)["deadline"]
    room.teacher.put(f"{exam}/publication", window | {"pass_mark": 0.5})
    assert student.get(sitting)["deadline"] >= given
    room.publish(exam, opens=-600, closes=0, section=section[1])
    student.put(f"{sitting}/answers/3", {"option": "C"}, 409)
    first_answer(room.teacher, "PUT", f"{exam}/release", json={"scores": True})
    assert first_answer(student, "GET", f"{sitting}/result").json()["score"]["right"] == 2


def test_the_page_goes_on_past_its_own_zero_and_the_teacher_sees_what_was_given(
    room, section, browser
):
    system = room.installation
    account = room.student("patient", section[0])
    exam = room.set_exam(section=section[1])
    sitting = sit(account, exam, "", finish=False)
    with visitors(browser, system.url) as visit:
        student = visit(room.details("patient"))
        page = student.page
        page.goto(sitting.removeprefix("/v1"))
        bring_the_end_near(room, exam, section[1])
        page.locator("[name=answer-1][value=B]").check()
        student.sees("All answers are saved")
        system.kill("exams")
        page.locator("[name=answer-1][value=A]").check()
        expect(page.get_by_role("timer")).to_have_text("00:00")
        student.sees("Keep this page open, even if the clock runs out")
        student.check()
        page.reload()
        student.sees("Waiting for the server")
        system.start("exams")
        student.sees("All answers are saved")
        student.sees("The server was down, so you have got")
        expect(page.get_by_role("timer")).not_to_have_text("00:00")
        assert account.get(sitting)["questions"][0]["chosen"] == "A"
        student.forgive(503)

        teacher = visit(room.details("teacher"))
        teacher.page.goto(f"{exam.removeprefix('/v1')}/results")
        teacher.sees("1 student under way got the time back")
        teacher.sees("given back")
        teacher.check()


def test_an_open_sitting_needs_only_exams_its_database_and_the_front_door(room, section, browser):
    system = room.installation
    for name in ("browsing", "scripted", "robbed", "idle"):
        room.student(name, section[0])
    exam = room.set_exam(section=section[1])
    room.rest()
    with (
        restarted_with(system, "accounts", JOURNEY_TOKEN_SECONDS="2"),
        visitors(browser, system.url) as visit,
    ):
        begun = {
            name: sit(room.sign_in(name), exam, "", finish=False)
            for name in ("browsing", "scripted", "robbed")
        }
        student = visit(room.details("browsing"))
        # As a program written for 0.1.0 is, when it can't refresh.
        scripted, robbed, idle = (
            Client(system, room.sign_in(name).token) for name in ("scripted", "robbed", "idle")
        )
        change = {"current": PASSWORD, "password": "another sample password"}
        room.sign_in("robbed").put("/v1/me/password", change)
        sitting = begun["scripted"]
        # While accounts answers, a lapsed token is refused as ever.
        until(lambda: idle.raw("GET", "/v1/me/exams").status_code == 401)
        scripted.get(sitting, 401)

        for name in ("accounts", "curriculum", "item-bank", "mastery"):
            system.kill(name)
        scripted.put(f"{sitting}/answers/1", {"option": "A"})
        system.stop("exams", "gateway", "web")
        system.start("exams", "gateway", "web")

        scripted.put(f"{sitting}/answers/2", {"option": "B"})
        image = scripted.post(f"{exam}/sittings", None)["questions"][1]["images"][0]["url"]
        assert scripted.raw("GET", image).content == png()
        assert scripted.put(f"{sitting}/end")["answered"] == 2
        scripted.get(begun["browsing"], 401)
        robbed.put(f"{begun['robbed']}/answers/1", {"option": "A"}, 401)
        idle.post(f"{exam}/sittings", None, 401)

        page = student.page
        page.goto("/")
        student.follow("Go back to the exam")
        page.locator("[name=answer-1][value=A]").check()
        student.sees("All answers are saved")
        student.press("Next")
        until(lambda: page.locator("img.exhibit").evaluate("image => image.naturalWidth"))
        student.press("Hand in")
        student.press("Hand in now")
        student.sees("1 of 4 answers is saved")
        student.forgive(503, "ERR_")


def test_a_students_home_and_exam_list_do_without_the_other_services(room, section, browser):
    system = room.installation
    room.student("looking", section[0])
    room.set_exam(section=section[1])
    for name in ("curriculum", "mastery", "notifications"):
        system.kill(name)
    with visitors(browser, system.url) as visit:
        student = visit(room.details("looking"))
        student.sees("Part of this page is missing")
        student.follow("Quiz")
        student.press("Start")
        student.press("Start the clock")
        student.sees("Question 1 of 4")
        student.forgive(503)

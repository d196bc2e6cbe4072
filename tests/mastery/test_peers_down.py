"""A classroom is set up, and then every service stops but mastery and accounts."""

import pytest

from journey_contracts.attempts import AttemptsRecorded
from tests.harness.classroom import Classroom, attempt, classroom_services, table
from tests.harness.installation import Installation, own_corner
from tests.harness.topics import binary
from tests.harness.waiting import until


@pytest.fixture(scope="module")
def room(stores, tmp_path_factory):
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path_factory.mktemp("home"), classroom_services()) as system,
    ):
        system.launch("accounts")
        system.launch("mastery")
        system.start_all_but("accounts", "mastery")
        system.start("accounts", "mastery")
        room = Classroom(system)
        room.students = room.enrol(2)
        room.topic = room.integration.topics["attempts"]
        system.stop("others")
        # The gateway has stopped too.
        system.url = system.urls["mastery"]
        yield room


def send_over_kafka(room, *attempts):
    event = binary(AttemptsRecorded.event_type, {"system": "sis", "attempts": attempts})
    room.installation.topics.send(room.topic, event)


def import_results(room, status):
    form = {"exam": "Quiz", "date": "2026-03-02", "apply": True, "numbered": "link"}
    files = {"file": ("results.csv", table(["Student", "Q6"], [["S1", "C"]]))}
    path = f"/v1/courses/{room.course}/result-imports"
    return room.admin.call("POST", path, status, files=files, data=form)


def test_with_accounts_alone_it_takes_attempts_and_rolls_them_up(room):
    student = room.students["S0"]
    send_over_kafka(room, attempt("S0", 0), attempt("S0", 3, right=False))
    mastery = until(lambda: room.mastery(student))
    assert mastery["Digoxin"]["probability"] > mastery["Furosemide"]["probability"]
    (course,) = room.admin.get(f"/v1/students/{student}/rollups", by="course")
    assert (course["name"], course["evidence"]) == ("Sample course", 2)


def test_without_accounts_imports_fail_and_all_else_goes_on(room):
    student = room.students["S1"]
    room.installation.kill("accounts")
    send_over_kafka(room, attempt("S1", 0))
    assert "accounts" in import_results(room, 503)["detail"]
    until(lambda: room.mastery(student).keys() == {"Digoxin"})
    room.admin.post("/v1/early-warning/forecasts", None, 202)
    until(lambda: room.admin.get("/v1/early-warning")["forecast_at"])

    room.installation.start("accounts")
    assert import_results(room, 200)["applied"]
    until(lambda: room.mastery(student).keys() == {"Digoxin", "Warfarin"})

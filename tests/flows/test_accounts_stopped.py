"""With accounts stopped, people go on working while their tokens last, paid calls included."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness.classroom import sit
from tests.harness.installation import Installation, own_corner
from tests.harness.keyed import ONLY_EXACT_DUPLICATES
from tests.harness.school import DRUGS, PASSWORD, School
from tests.harness.waiting import until
from tests.standins.claude import ClaudeStandIn


@pytest.fixture(scope="module")
def claude():
    with ClaudeStandIn() as started:
        yield started


@pytest.fixture(scope="module")
def system(stores, claude, tmp_path_factory):
    folder = tmp_path_factory.mktemp("apart")
    settings = ONLY_EXACT_DUPLICATES | {"JOURNEY_TOKEN_SECONDS": "900"}
    with own_corner(stores) as corner, Installation(corner, folder, **settings) as made:
        made.launch("accounts")
        made.launch("generation", **claude.settings)
        made.start_all_but("accounts", "generation")
        made.start("generation")
        yield made


@pytest.fixture
def school(system):
    """No service has made a call for it yet."""
    system.start("accounts")
    return School(system)


def test_a_lecture_becomes_an_exam_that_is_sat(system, school, claude):
    student = school.add_person("student", "student", school.course)
    school.admin.put("/v1/budget", {"monthly_dollars": 100})
    system.journey("login", school.details("teacher")["email"], stdin=PASSWORD)
    system.stop("accounts")
    school.admin.get("/v1/me", 503)

    assert school.upload()["status"] == "ready"
    school.task("Digoxin")
    assert "Digoxin" in system.journey("tasks").stdout
    school.confirm(*DRUGS)
    item = school.draft("Digoxin")
    assert claude.requests_of("vignette")
    assert school.settle(item["task"], "approve")["status"] == "in_graph"

    new_exam = {"title": "Quiz", "selection": {"items": [item["id"]]}}
    exam = f"/v1/exams/{school.teacher.post(f'/v1/courses/{school.course}/exams', new_exam)['id']}"
    now = datetime.now(UTC)
    window = {"opens_at": now.isoformat(), "closes_at": (now + timedelta(hours=1)).isoformat()}
    school.teacher.put(f"{exam}/publication", window | {"minutes": 30})
    sitting = sit(student, exam, "A", finish=False)
    assert student.put(f"{sitting}/end")["answered"] == 1

    system.start("accounts")
    until(lambda: school.admin.get("/v1/budget")["spent_dollars"] > 0)


def test_a_budget_holds_though_accounts_counts_no_costs(system, school):
    school.admin.put("/v1/budget", {"monthly_dollars": 0.000001})
    system.stop("accounts")
    school.upload()
    school.confirm(*DRUGS)

    run = school.start_run("Digoxin")
    assert "is spent" in until(lambda: school.teacher.get(run["status_url"])["waiting"])
    assert system.count("accounts.costs WHERE institution = $1", school.id) == 0

    system.start("accounts")
    school.admin.put("/v1/budget", {"monthly_dollars": 100})
    assert school.ended(run)["status"] == "drafted"

"""What generation does while a service that it calls, or whose events it reads, is stopped."""

import pytest

from tests.harness.installation import Installation, own_corner
from tests.harness.school import DRUGS, School
from tests.harness.waiting import until

STOPPED_IN_TURN = ("curriculum", "extract", "embed", "item-bank")
NEVER_STARTED = ("lod-enricher", "hetionet-importer")


@pytest.fixture(scope="module")
def school(stores, services, tmp_path_factory):
    """Warfarin is not confirmed yet."""
    folder = tmp_path_factory.mktemp("peers")
    with own_corner(stores) as corner, Installation(corner, folder, services) as installation:
        installation.start_all_but(*STOPPED_IN_TURN, *NEVER_STARTED)
        installation.start(*STOPPED_IN_TURN)
        school = School(installation)
        school.upload()
        school.confirm(*(drug for drug in DRUGS if drug != "Warfarin"))
        yield school


def test_without_curriculum_a_concept_that_is_confirmed_meanwhile_is_drafted(school):
    school.installation.stop("curriculum")
    school.confirm("Warfarin")
    assert school.draft("Warfarin")["status"] == "draft"
    batch = school.admin.post(f"/v1/courses/{school.course}/batches", {"scope": "course"})
    assert {entry["concept_name"] for entry in batch["queue"]} == set(DRUGS)


@pytest.mark.parametrize(
    ("service", "step", "drug"),
    [("item-bank", "init", "Digoxin"), ("embed", "duplicate_detector", "Amlodipine")],
)
def test_a_run_waits_for_a_service_that_it_calls_and_then_goes_on(school, service, step, drug):
    school.installation.stop(service)
    run = school.start_run(drug)
    until(lambda: school.teacher.get(run["status_url"])["waiting"])
    assert school.teacher.get(run["status_url"])["draft"]["stage"] == step
    school.installation.start(service)
    assert school.ended(run)["status"] == "drafted"


def test_without_extract_no_run_starts_since_nothing_else_says_what_is_verified(school):
    school.installation.stop("extract")
    school.start_run("Atorvastatin", 503)
    school.installation.start("extract")
    assert school.draft("Atorvastatin")["status"] == "draft"

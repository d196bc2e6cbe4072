"""review and generation never run here. The other peers each stop, and come back."""

from contextlib import contextmanager

import pytest

from journey_contracts.graph import SyncCheckRequested
from tests.harness.course_map import DIGOXIN, ILOS, OBJECTIVES
from tests.harness.installation import Installation, own_corner
from tests.harness.peers import with_peers
from tests.harness.school import School
from tests.harness.waiting import until
from tests.system.checks import events_lost

_EVIDENCE = "/v1/compliance/lcme/evidence"
_UNTESTED_CONCEPT = """
    CREATE (concept:Node:SubConcept {uid: $school + '/SubConcept/' + $id, id: $id, name: 'Salt'}),
           (:Node {institution: $school})-[:TEACHES_VERIFIED {course: $course}]->(concept),
           (concept)-[:MAPS_TO]->(:Node {uid: $school + '/USMLE_System/CV'}),
           (concept)-[:MAPS_TO]->(:Node {uid: $school + '/USMLE_Discipline/PHAR'})
"""


@pytest.fixture(scope="module")
def school(stores, tmp_path_factory):
    services = with_peers("insights", "graph-writer", "sync-retry")
    running = {"accounts", "curriculum", "sync-retry"}
    absent = set(services) - running - {"gateway", "insights", "graph-writer"}
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path_factory.mktemp("home"), services) as system,
    ):
        for name in running:
            system.launch(name)
        system.start_all_but(*running, *absent, JOURNEY_STALLED_SECONDS="1")
        system.start(*running)
        school = School(system)
        system.cypher(
            _UNTESTED_CONCEPT, school=str(school.id), id=school.course, course=school.course
        )
        school.take("ilos", ILOS)
        school.take("objectives", OBJECTIVES, verify=True)
        until(lambda: not any(owner["pending"] for owner in school.admin.get("/v1/graph/sync")))
        yield school


@contextmanager
def stopped(school, service):
    school.installation.kill(service)
    yield
    school.installation.start(service)


def request_report(school):
    return school.admin.post("/v1/reports", {}, 202)["status_url"]


def test_only_filling_a_gap_needs_generation(school):
    (gap,) = school.teacher.get("/v1/coverage/gaps")
    cell = {"system": gap["system"], "discipline": gap["discipline"]}
    assert "generation" in school.teacher.post("/v1/coverage/batches", cell, 503)["detail"]


def test_a_report_waits_for_sync_retry_and_asks_again_if_its_request_is_lost(school):
    system = school.installation
    with (
        stopped(school, "sync-retry"),
        events_lost(system, "insights", SyncCheckRequested.event_type),
    ):
        url = request_report(school)
        until(lambda: system.count("insights.sync_checks"))
        assert school.admin.get(url)["status"] == "preparing"
    assert school.once(url, "issued", "failed")["status"] == "issued"
    assert system.count("insights.sync_checks") == 0


def test_evidence_opens_without_accounts_and_a_report_waits_for_its_names(school):
    def approver():
        return school.admin.get(_EVIDENCE, code="7.1")["ilos"][0]["approved"]["name"]

    with stopped(school, "accounts"):
        assert "can't be looked up" in approver()
        url = request_report(school)
        until(lambda: school.installation.count("insights.jobs WHERE waits > 0"))
        assert school.admin.get(url)["status"] == "preparing"
    assert school.once(url, "issued", "failed")["status"] == "issued"
    assert b"Sample admin" in school.admin.raw("GET", f"{url}/files/csv").content
    assert approver() == "Sample admin"


def test_everything_works_without_curriculum(school):
    school.installation.kill("curriculum")
    (objective,) = school.admin.get(_EVIDENCE, code="7.1")["ilos"][0]["objectives"]
    assert objective["text"] == DIGOXIN
    path = f"/v1/courses/{school.course}/objectives/{objective['id']}/assessments"
    school.teacher.post(path, {"method": "osce", "title": "Heart sounds"}, 201)
    url = request_report(school)
    scan = school.admin.post("/v1/scans", None)["status_url"]
    assert school.once(url, "issued", "failed")["status"] == "issued"
    assert b"Heart sounds" in school.admin.raw("GET", f"{url}/files/csv").content
    assert school.once(scan, "done", "failed")["counts"]["unmapped_ilo"] == 1
    assert school.admin.get("/v1/setup")["courses"] == 1

"""What item-bank does while each of its peers is down, and that it heals."""

import pytest

from journey_contracts.courses import CourseChanged
from tests.harness.course_map import CourseMap
from tests.harness.installation import Installation, own_corner
from tests.harness.questions import QUESTIONS
from tests.harness.school import DRUGS, School
from tests.harness.waiting import until

PEERS = ("accounts", "curriculum", "embed", "extract", "review")


@pytest.fixture
def school(stores, services, tmp_path):
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as installation:
        for peer in PEERS:
            installation.launch(peer)
        installation.start_all_but(*PEERS)
        installation.start(*PEERS)
        yield School(installation)


def waits_for(school, peer):
    until(lambda: f"the {peer} service does not answer" in school.installation.log("others"))


def test_only_what_needs_a_peer_waits_for_it_and_goes_on_when_it_is_back(school):
    installation = school.installation
    teacher = school.teacher
    school.upload()
    school.confirm(*DRUGS)
    cited = school.draft()
    school.once(f"/v1/review/tasks/{cited['task']}", "open")
    objective = CourseMap(school).imported().slo("warfarin")["id"]

    installation.stop("curriculum", "embed", "extract")
    file = {"files": {"file": ("a.csv", QUESTIONS)}, "data": {"apply": True}}
    report = teacher.call("POST", f"/v1/courses/{school.course}/item-imports", 202, **file)
    imported = report["items"][0]["item"]
    aligned = teacher.put(f"/v1/items/{imported}/alignment", {"objectives": [objective]})
    assert aligned["objectives"] == [objective]
    decision = school.decide(cited["task"], "approve")
    waits_for(school, "embed")
    waits_for(school, "extract")
    assert teacher.get(report["status_url"])["status"] == "examining"
    assert teacher.get(f"/v1/items/{cited['id']}")["status"] == "draft"

    installation.start("embed", "extract")
    school.once(decision["status_url"], "in_graph")
    school.once(report["status_url"], "queued")
    assert school.item(imported)["suggestions"]
    school.once(f"/v1/review/tasks/{aligned['task']}", "open")

    installation.stop("accounts", "review")
    selection = {"items": [{"item": imported, "version": 1}], "apply": True}
    assert teacher.post("/v1/item-actions", selection | {"action": "tag", "tags": ["a"]})["taken"]
    teacher.post("/v1/item-actions", selection | {"action": "approve"}, 503)
    assert teacher.get("/v1/import-history/items")["items"][0]["imported_by_name"] is None

    installation.start("accounts", "review")
    until(lambda: teacher.post("/v1/item-actions", selection | {"action": "approve"})["taken"])
    school.once(f"/v1/items/{imported}", "approved")
    assert teacher.get("/v1/import-history/items")["items"][0]["imported_by_name"]

    # As after an upgrade, the course has not arrived. That is no reason to call it unknown.
    installation.sql(
        "DELETE FROM item_bank.read_models WHERE event_type = $1", CourseChanged.event_type
    )
    alignment = f"/v1/items/{imported}/alignment"
    teacher.put(alignment, {"objectives": [objective]}, 503)
    installation.start("curriculum")
    installation.journey("republish", "curriculum", "--institution", school.id)
    until(lambda: teacher.raw("PUT", alignment, json={"objectives": [objective]}).is_success)

"""With curriculum stopped, lectures are still read and questions are still drafted."""

from contextlib import ExitStack

import pytest

from tests.harness.course_map import CourseMap
from tests.harness.installation import Installation, own_corner
from tests.harness.peers import with_peers
from tests.harness.school import DRUGS, LECTURE, SUBMITTED, School, inline_upload
from tests.harness.topics import binary
from tests.harness.waiting import until
from tests.standins.claude import ClaudeStandIn

HANDOUT = """\
# Sample handout: diabetes

## Metformin

Metformin is a biguanide that lowers the production of glucose in the liver.
"""


@pytest.fixture(scope="module")
def installation(stores, tmp_path_factory):
    services = with_peers("ingest", "generation", "item-bank", "graph-writer", "sync-retry")
    folder = tmp_path_factory.mktemp("home")
    with own_corner(stores) as corner, Installation(corner, folder, services) as installation:
        yield installation


@pytest.fixture(params=["builtin", "claude"])
def provider(request, installation):
    with ExitStack() as running:
        keys = running.enter_context(ClaudeStandIn()).settings if request.param == "claude" else {}
        running.callback(installation.stop, "others", "curriculum")
        installation.launch("curriculum")
        installation.start_all_but("curriculum", **keys)
        installation.start("curriculum")
        yield request.param


def send_over_kafka(school, event_id, course):
    topics = school.integration.topics
    kafka = school.installation.topics
    upload = inline_upload(HANDOUT, id=event_id, course=course, filename="diabetes.md")
    kafka.send(topics["uploads"], binary(SUBMITTED, upload, event_id))
    return school.result_of(event_id)


def test_uploads_reach_the_graph_and_a_question_is_drafted(installation, provider, tmp_path):
    school = School(installation)
    objective = CourseMap(school).imported().slo("digoxin")["id"]
    assert school.integration.topics
    installation.stop("curriculum")
    school.admin.get("/v1/courses", 503)

    lecture = tmp_path / "heart.md"
    lecture.write_text(LECTURE)
    uploaded = installation.journey("upload", lecture, JOURNEY_TOKEN=school.teacher.token)
    assert "ready" in uploaded.stdout, uploaded.stderr
    assert not send_over_kafka(school, "unknown", "REN-9")["accepted"]
    assert (
        school.processed(send_over_kafka(school, "known", "cv-1")["document"])["status"] == "ready"
    )
    school.confirm(*DRUGS)
    until(lambda: school.edges("TEACHES_VERIFIED").keys() >= {"digoxin", "warfarin"})
    assert "metformin" in school.edges("TEACHES")

    item = school.draft("Digoxin", objective=objective)
    assert item["provider"].startswith(provider)
    # A batch picks its concepts by itself, among those that were confirmed meanwhile.
    batch = school.admin.post(f"/v1/courses/{school.course}/batches", {"scope": "gaps"})
    assert {run["concept_name"] for run in batch["queue"]} >= set(DRUGS[1:])

    installation.start("curriculum")
    new_objective = {"text": "List the uses of warfarin."}
    added = school.teacher.post(f"/v1/courses/{school.course}/objectives", new_objective)
    assert school.start_run("Warfarin", objective=added["id"])

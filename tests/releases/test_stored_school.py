"""A school that a release stored is loaded as that release had it, migrated, and used."""

from hashlib import sha256
from zipfile import ZipFile

import pytest

from journey_cli.backups.manifest import read_manifest
from journey_cli.backups.restore import load_backup
from tests.harness.installation import Installation, own_corner
from tests.harness.school import LECTURE, Client
from tests.harness.waiting import run, until
from tests.releases.recorded import SCHOOL, releases, services
from tests.releases.replies import is_computed, lacking, without_estimates
from tests.system.checks import WITH_DATABASE, wait_until_quiet

# Not `journey restore`, whose rebuild would empty the Neo4j that other tests share.
_RESENDING = {"JOURNEY_RESEND_AFTER_SECONDS": "1"}
_UNSYNCED = " UNION ALL ".join(
    f"SELECT FROM {schema}.graph_sync WHERE state <> 'synced'" for schema in WITH_DATABASE
)


@pytest.mark.parametrize("release", releases(), ids=lambda each: each.version)
def test_it_opens_whole_answers_as_before_and_takes_new_work(release, stores, tmp_path):
    stored = release.read("school")
    with own_corner(stores) as corner, Installation(corner, tmp_path, **_RESENDING) as system:
        with ZipFile(release.folder / SCHOOL) as archive:
            manifest = read_manifest(archive)
            run(load_backup(services(), system.environment(), archive, manifest, print))
        nights = "insights.jobs WHERE name = 'StartNight' AND due_at - now()"
        assert system.count(f"{nights} BETWEEN '5 hours' AND '30 hours'") == 1
        system.start("all")
        until(lambda: not system.sql(_UNSYNCED))
        wait_until_quiet(system)
        told = {each["course"] for each in system.topics.data("journey.course.changed.v1")}
        assert told == {str(row["id"]) for row in system.sql("SELECT id FROM curriculum.courses")}
        readers = {
            name: Client(system, Client(system).post("/v1/tokens", details)["access_token"])
            for name, details in stored["people"].items()
        }
        lost = [
            f"{each['path']}{change}"
            for each in stored["replies"]
            for change in lacking(
                without_estimates(each["reply"]),
                readers[each["reader"]].get(each["path"], **each["params"]),
                only_shape=is_computed(each["path"]),
            )
        ]
        assert lost == [], "\n".join(lost)
        assert Client(system, stored["key"]).get("/v1/events/results", event_id="attempts")["items"]

        admin = readers["admin"]
        items = admin.get("/v1/items")["items"]
        assert all(item["system"] and item["discipline"] for item in items)
        assert admin.get("/v1/coverage/heatmap")["untagged"] == 0
        _asking_gives_questions_concepts_and_moves_their_answers(admin, readers["student"])
        documents = f"/v1/courses/{admin.get('/v1/courses')['items'][0]['id']}/documents"
        originals = {each.name: each for each in tmp_path.glob("originals/*/*")}
        assert originals[sha256(LECTURE.encode()).hexdigest()].read_text() == LECTURE
        revised = {"file": ("heart.md", LECTURE.replace("the liver", "hepatocytes"))}
        status = admin.call("POST", documents, 202, files=revised)["status_url"]
        assert until(lambda: (it := admin.get(status))["status"] == "ready" and it)["version"] == 2
        assert system.topics.dead_letters() == []


def _asking_gives_questions_concepts_and_moves_their_answers(admin, student):
    lacking_one = admin.get("/v1/item-selection", needs_concept=True)
    assert len(lacking_one) == 2
    asked = {"action": "find_concepts", "items": lacking_one, "apply": True}
    assert admin.post("/v1/item-actions", asked, 200)["left"] == []
    until(lambda: not admin.get("/v1/item-selection", needs_concept=True))
    mastery = f"/v1/students/{student.get('/v1/me')['id']}/mastery"
    until(lambda: len(student.get(mastery)["items"]) > 1)

"""What extract does while each of its peers is down, and that it heals."""

from uuid import uuid4

import pytest

from journey_contracts.calls.extract import CHECK_LINKS
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.waiting import until

PEERS = ("curriculum", "embed", "ingest", "review")


@pytest.fixture
def school(stores, services, tmp_path):
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as installation:
        for peer in PEERS:
            installation.launch(peer)
        installation.start_all_but(*PEERS)
        installation.start(*PEERS)
        yield School(installation)


def test_reading_waits_only_for_embed_and_nothing_is_called_verified_unchecked(school):
    installation = school.installation
    concepts = f"/v1/courses/{school.course}/concepts"
    assert school.admin.get(concepts)["items"] == []

    installation.stop("curriculum", "embed")
    document = school.send_file()["id"]
    until(lambda: "the embed service does not answer" in installation.log("others"))
    assert "Digoxin" in [concept["name"] for concept in school.admin.get(concepts)["items"]]
    installation.start("embed")
    assert school.processed(document)["status"] == "ready"

    headers = {"Authorization": f"Bearer {installation.service_token('item-bank', school.id)}"}
    link = {"concept": str(uuid4()), "concept_name": "Renin", "chunk": str(uuid4())}

    def check():
        url = installation.urls["extract"] + CHECK_LINKS.path
        body = {"course": school.course, "links": [link]}
        return installation.http.post(url, json=body, headers=headers)

    for peer in ("ingest", "review"):
        installation.stop(peer)
        assert check().status_code == 503
        assert school.admin.get(concepts)["items"]
        installation.start(peer)
        until(lambda: check().is_success)
    assert check().json() == {"unverified": [link], "document_versions": {document: 1}}

"""What extract does while each of its peers is down, and that it heals."""

from uuid import UUID, uuid4

import pytest

from journey_contracts.calls.extract import CHECK_LINKS, LinkCheckRequest
from journey_contracts.concepts import TeachingLink
from journey_runtime import Unavailable
from journey_runtime.client import ServiceClient
from journey_runtime.registry import load_service
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.waiting import run, until

PEERS = ("curriculum", "embed", "ingest", "review")


@pytest.fixture
def school(stores, services, tmp_path):
    """item-bank is there for its secret, as the test calls in its name."""
    services = [*services, "item-bank"]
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

    link = TeachingLink(concept=uuid4(), concept_name="Renin", chunk=uuid4())
    request = LinkCheckRequest(course=school.course, links=[link])
    settings = load_service("item-bank").load_settings(installation.settings)

    async def check():
        client = ServiceClient("item-bank", settings)
        try:
            return await client.call(school.id, CHECK_LINKS, request)
        except Unavailable:
            return None
        finally:
            await client.close()

    for peer in ("ingest", "review"):
        assert until(lambda: run(check())).unverified == (link,)
        installation.stop(peer)
        assert run(check()) is None
        assert school.admin.get(concepts)["items"]
        installation.start(peer)
    assert until(lambda: run(check())).document_versions == {UUID(document): 1}

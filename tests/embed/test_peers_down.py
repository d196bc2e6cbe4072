"""embed calls nobody. It needs only the courses and the budget that its peers have sent."""

from uuid import uuid4

from journey_contracts.documents import Chunk, DocumentChunked
from tests.harness.installation import Installation, own_corner
from tests.harness.peers import with_peers
from tests.harness.school import School
from tests.harness.waiting import until


def test_a_document_is_embedded_and_found_without_accounts_and_curriculum(
    stores, stand_in, tmp_path
):
    keyed = {"JOURNEY_VOYAGE_API_KEY": stand_in.key, "JOURNEY_VOYAGE_BASE_URL": stand_in.url}
    peers = "accounts", "curriculum"
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path, with_peers("embed"), **keyed) as system,
    ):
        for name in peers:
            system.launch(name)
        system.start_all_but(*peers)
        system.start(*peers)
        school = School(system)

        def search():
            query = {"q": "heparin", "course": school.course, "by": "vectors"}
            return [hit["text"] for hit in school.admin.get("/v1/search", **query)["items"]]

        assert search() == []
        system.stop(*peers)
        chunk = Chunk(id=uuid4(), position=0, text="Heparin thins the blood.", tokens=5)
        about = {"title": "Clotting", "kind": "lecture", "course": school.course}
        system.topics.publish(
            school.id,
            DocumentChunked(
                document=uuid4(), version=1, batch=1, batches=1, chunks=[chunk], **about
            ),
        )
        assert until(search) == [chunk.text]

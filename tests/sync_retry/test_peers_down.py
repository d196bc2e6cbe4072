"""sync-retry calls nobody, and waits for graph-writer's events."""

from journey_contracts.base import PLATFORM
from journey_contracts.graph import EmptyingRequested, GraphEmptied
from tests.harness.installation import Installation, own_corner
from tests.harness.peers import with_peers
from tests.harness.school import School
from tests.harness.waiting import until


def test_changes_wait_for_graph_writer_and_are_sent_again_after_an_emptying(stores, tmp_path):
    services = with_peers("sync-retry", "graph-writer", "curriculum")
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path, services, JOURNEY_RESEND_AFTER_SECONDS="0.3") as system,
    ):
        system.start_all_but("graph-writer", "embed")
        school = School(system)

        def backlog():
            states = school.admin.get("/v1/graph/sync")
            return {state["owner"]: state for state in states}["curriculum"]

        refused = system.journey("graph", "rebuild")
        assert refused.returncode
        assert "graph-writer" in refused.stderr
        assert system.topics.data(EmptyingRequested.event_type) == []
        assert backlog()["pending"] > backlog()["failed"] == 0
        assert system.count("curriculum.graph_sync WHERE resends > 0") == 0
        system.start("graph-writer")
        until(lambda: backlog()["pending"] == backlog()["failed"] == 0)

        # As after a rebuild whose command has died. Other tests share this Neo4j.
        own = {"school": str(school.id)}
        system.cypher("MATCH (node {institution: $school}) DETACH DELETE node", **own)
        system.topics.publish(PLATFORM, GraphEmptied())
        until(lambda: system.sql("UPDATE sync_retry.jobs SET due_at = now() RETURNING id"))
        until(lambda: system.cypher("MATCH (c:Course {institution: $school}) RETURN c.code", **own))

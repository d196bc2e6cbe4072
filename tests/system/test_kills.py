"""Each service is held in the middle of its work, killed there, and started again."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg
import pytest

from journey_runtime.service import schema_of, service_names
from tests.harness.school import School
from tests.harness.waiting import until
from tests.system.checks import assert_consistent, census, wait_until_quiet
from tests.system.path import walk_the_path

# The path goes on without these.
BESIDE_THE_PATH = ("lod-enricher", "hetionet-importer")
# By test_answers_survive.
KILLED_IN_CLASS = {"exams", "mastery"}


@contextmanager
def writing_locked(system, service, table="outbox"):
    """The service then stalls with its rows written and its transaction open."""
    stalled = """
        SELECT 1 FROM pg_stat_activity
        WHERE usename = current_database() || '_' || $1 AND wait_event_type = 'Lock'
          AND query LIKE '%INSERT INTO ' || $2 || '%'
    """
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as loop:
        db = loop.run(asyncpg.connect(system.admin_url))
        try:
            loop.run(db.execute(f"BEGIN; LOCK {schema_of(service)}.{table} IN EXCLUSIVE MODE"))
            yield lambda: system.sql(stalled, schema_of(service), table)
        finally:
            loop.run(db.close())


@contextmanager
def graph_locked(system):
    """graph-writer then stalls inside the transaction that tags the lecture's concepts."""
    with system.graph.session() as session, session.begin_transaction() as transaction:
        transaction.run("MATCH (tag:USMLE_Discipline) DETACH DELETE tag").consume()
        try:
            yield lambda: [
                row for row in system.cypher("SHOW TRANSACTIONS") if "Blocked" in row["status"]
            ]
        finally:
            transaction.rollback()


def held(system, service):
    if service == "graph-writer":
        return graph_locked(system)
    if service == "hetionet-importer":
        # Until Hetionet is loaded, it only keeps track of the grounded concepts.
        return writing_locked(system, service, "concepts")
    # The gateway's work is a request that a service has not answered yet.
    return writing_locked(system, "curriculum" if service == "gateway" else service)


def ready_school(system):
    school = School(system)
    assert school.integration
    wait_until_quiet(system)
    return school


@pytest.fixture(scope="module")
def undisturbed(installed):
    installed.start(*service_names())
    school = ready_school(installed)
    walk_the_path(school)
    return census(school)


@pytest.mark.parametrize("service", sorted({*service_names()} - KILLED_IN_CLASS))
def test_a_service_killed_mid_work_loses_and_doubles_nothing(system, undisturbed, service):
    school = ready_school(system)
    with ThreadPoolExecutor(1) as client:
        with held(system, service) as is_stalled:
            walking = client.submit(walk_the_path, school)
            until(lambda: is_stalled() or (walking.done() and service not in BESIDE_THE_PATH))
            assert is_stalled(), walking.result()
            system.kill(service)
        system.start(service)
        assert walking.result()["status"] == "approved"
    assert census(school) == undisturbed
    assert_consistent(system)

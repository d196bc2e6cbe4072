"""Each service is held in the middle of its work, killed there, and started again."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import asyncpg

from journey_cli.api import Api
from journey_runtime.registry import service_names
from journey_runtime.service import schema_of
from tests.harness.school import School
from tests.harness.waiting import until
from tests.system.checks import assert_consistent, census, wait_until_quiet
from tests.system.path import walk_the_path

# By test_chaos.
KILLED_IN_CLASS = {"exams", "mastery"}
# Those whose work here publishes nothing. Hetionet is not loaded, so its importer only keeps track.
WRITES_FIRST = {
    "hetionet-importer": "concepts",
    "insights": "report_files",
    "notifications": "notifications",
}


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
    with system.graph.session() as session, session.begin_transaction(timeout=600) as transaction:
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
    return writing_locked(system, service, WRITES_FIRST.get(service, "outbox"))


def ready_school(system):
    school = School(system)
    assert school.integration
    wait_until_quiet(system)
    return school


def walk_and_report(school):
    assert walk_the_path(school)["status"] == "approved"
    with Api(school.installation.url, school.admin.token) as admin:
        report = admin.post("/v1/reports", {})["status_url"]
        until(lambda: admin.get(report)["status"] == "issued")


def test_every_service_killed_mid_work_loses_and_doubles_nothing(system):
    undisturbed, school = ready_school(system), ready_school(system)
    walk_and_report(undisturbed)
    expected = census(undisturbed)
    with ThreadPoolExecutor(1) as client, ExitStack() as everything:
        holds = {}
        for service in sorted({*service_names()} - KILLED_IN_CLASS - {"gateway", "web"}):
            hold = everything.enter_context(ExitStack())
            holds[service] = hold, hold.enter_context(held(system, service))
        walking = client.submit(walk_and_report, school)

        def stalled():
            if walking.done():
                walking.result()
            return [name for name, (_, is_stalled) in holds.items() if is_stalled()]

        while holds:
            names = until(stalled)
            # The gateway's work is a request that a service has not answered yet.
            killed = [*names, "gateway"] if "curriculum" in names else names
            for name in killed:
                system.kill(name)
            for name in names:
                holds.pop(name)[0].close()
                system.end_leases(name)
            system.start(*killed)
        walking.result()
    assert census(school) == expected
    assert_consistent(system)

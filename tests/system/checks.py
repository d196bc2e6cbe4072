"""What must hold after any fault."""

import json
from contextlib import contextmanager

from journey_runtime.registry import service_names
from journey_runtime.service import schema_of
from tests.harness.waiting import until

_WITHOUT_DATABASE = ("gateway", "graph-writer", "web")
WITH_DATABASE = [schema_of(name) for name in service_names() if name not in _WITHOUT_DATABASE]


def verify(system, *options):
    done = system.journey("graph", "verify", "--json", *options)
    result = json.loads(done.stdout)
    assert done.returncode == (0 if result["matches"] else 1), done.stderr
    return result


def wait_until_quiet(system):
    # What falls due after the longest pause between tries is a timer, and no work in hand. Nor is
    # an exam's clock, however soon it runs out.
    due = """
        failure IS NULL AND (lease IS NOT NULL OR due_at < now() + CASE
            WHEN name IN ('EndInTime', 'CloseExam') THEN interval '0' ELSE interval '10 s' END)
    """
    busy = " UNION ALL ".join(
        f"SELECT FROM {schema}.outbox UNION ALL SELECT FROM {schema}.jobs WHERE {due}"
        for schema in map(schema_of, system.services)
        if schema in WITH_DATABASE
    )
    # Asking Kafka costs ten times as much, so it waits until the database has nothing to do.
    looks = [lambda: system.sql(busy), system.topics.lag] * 2
    until(lambda: not any(look() for look in looks))


def assert_consistent(system):
    wait_until_quiet(system)
    result = verify(system)
    assert (result["differences"], result["pending"], result["failed"]) == ([], 0, 0)
    assert system.topics.dead_letters() == []


def census(school):
    """How much of everything the school has, in each service and in the graph."""
    system = school.installation
    wait_until_quiet(system)
    tables = """
        accounts.event_results accounts.audit_log curriculum.courses ingest.documents ingest.chunks
        embed.passages embed.vectors extract.links extract.verdicts review.tasks review.decisions
        generation.runs item_bank.versions notifications.notifications
    """
    counts = {t: system.count(f"{t} WHERE institution = $1", school.id) for t in tables.split()}
    edges = "MATCH ()-[e {institution: $id}]->() RETURN type(e) AS type, count(*) AS count"
    return counts | {row["type"]: row["count"] for row in system.cypher(edges, id=str(school.id))}


@contextmanager
def restarted_with(system, *names, **settings):
    system.stop(*names)
    try:
        system.start(*names, **settings)
        yield
    finally:
        system.stop(*names)


@contextmanager
def events_lost(system, service, topic):
    """The service's events for that topic vanish on their way to Kafka."""
    outbox = f"{schema_of(service)}.outbox"
    system.sql(
        f"CREATE RULE lose AS ON INSERT TO {outbox} WHERE NEW.topic = '{topic}' DO INSTEAD NOTHING"
    )
    try:
        yield
    finally:
        system.sql(f"DROP RULE lose ON {outbox}")

"""Each fault is planted in the settings that the doctor is given, or in a table."""

import shutil
from pathlib import Path
from uuid import uuid4

import pytest

from journey_cli.doctor import kafka
from journey_cli.doctor.command import examine
from journey_cli.doctor.findings import Checkup
from journey_contracts.common_events import CostIncurred
from tests.harness.waiting import run


def findings_of(installation, service, **changes):
    exam = Checkup()
    run(examine(exam, [service], installation.settings | changes))
    # Other tests leave dead letters behind.
    kept = [it for it in exam.findings if not it.is_advice and "dead letter" not in it.problem]
    return [f"{each.part}: {each.problem} {each.cure}" for each in kept]


@pytest.mark.parametrize(
    ("service", "changes", "told"),
    [
        ("review", {"JOURNEY_REVIEW_SECRET": "s" * 24}, "accounts refuses JOURNEY_REVIEW_SECRET"),
        ("review", {"JOURNEY_JOB_SLOTS": "many"}, "Settings: JOURNEY_JOB_SLOTS is wrong"),
        ("review", {"JOURNEY_KAFKA_PREFIX": "unmade."}, "Run `journey topics apply`"),
        ("review", {"JOURNEY_KEEP_DAYS": "3"}, "Set JOURNEY_KEEP_DAYS above"),
        ("graph-writer", {"JOURNEY_NEO4J_USER": "nobody"}, "Neo4j refuses them"),
    ],
)
def test_a_wrong_setting_is_named(installation, service, changes, told):
    (finding,) = findings_of(installation, service, **changes)
    assert told in finding


def test_what_the_graph_has_failed_to_take_is_named(installation):
    school = uuid4()
    installation.sql(
        """
        INSERT INTO review.graph_sync (institution, aggregate, state, bulk, patch)
        VALUES ($1, 'planted', 'failed', false, '{}')
        """,
        school,
    )
    (finding,) = findings_of(installation, "review")
    installation.sql("DELETE FROM review.graph_sync WHERE institution = $1", school)
    assert finding.startswith("review: The graph has failed to take 1 of its changes")
    assert findings_of(installation, "review") == []


def test_a_partition_that_no_consumer_has_is_named(installation, monkeypatch):
    """As if review had come back from an upgrade with a new topic and its old assignment."""
    monkeypatch.setattr(kafka, "_REBALANCE_SECONDS", 0)
    group = f"{installation.settings['JOURNEY_KAFKA_PREFIX']}journey.review.main"
    monkeypatch.setattr(kafka, "groups_of", lambda *_: {group: [CostIncurred.event_type]})
    (finding,) = findings_of(installation, "review")
    assert finding.startswith("review: No consumer is assigned 2 partitions")


def test_a_full_disk_under_the_originals_is_named(installation, monkeypatch):
    originals = Path(installation.settings["JOURNEY_ORIGINALS"])
    usage = shutil.disk_usage(originals)
    full = usage._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full if path == originals else usage)
    assert [
        finding
        for finding in findings_of(installation, "review")
        if finding.startswith("Disks: The disk under the originals")
    ]


def test_a_full_disk_under_postgres_is_named_wherever_it_is(installation):
    installation.sql(
        "CREATE FUNCTION no_room() RETURNS event_trigger LANGUAGE plpgsql "
        "AS $$ BEGIN RAISE disk_full; END $$"
    )
    installation.sql(
        "CREATE EVENT TRIGGER no_room ON ddl_command_end WHEN TAG IN ('CREATE TABLE AS') "
        "EXECUTE FUNCTION no_room()"
    )
    try:
        (finding,) = findings_of(installation, "review")
    finally:
        installation.sql("DROP FUNCTION no_room CASCADE")
    assert finding.startswith("Postgres: Its disk is full")

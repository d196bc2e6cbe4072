"""Each fault is planted in the settings that the doctor is given, or in a table."""

from uuid import uuid4

import pytest

from journey_cli.doctor.command import examine
from journey_cli.doctor.findings import Examination
from tests.harness.waiting import run


def findings_of(installation, service, **changes):
    exam = Examination()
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

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from journey_contracts.reviews import CONCEPT_LINK, DOUBTFUL_CONCEPT_LINK
from journey_extract.concepts.links import Link
from journey_extract.concepts.patches import concept_patch, links_patch
from journey_extract.concepts.tasks import restated

DOCUMENT, CONCEPT, COURSE = uuid4(), uuid4(), uuid4()


def link(confidence=0.9, verdict=None, tags=()):
    decided = {"decided_by": uuid4(), "decided_at": datetime.now(UTC)} if verdict else {}
    return Link(
        **{"chunk": uuid4(), "concept": CONCEPT, "document": DOCUMENT, "course": COURSE},
        **{
            "name": "Digoxin",
            "type": "Drug",
            "definition": "A glycoside.",
            "quote": "A glycoside.",
        },
        **{
            "document_title": "Heart",
            "position": 0,
            "provider": "builtin",
            "coverage": "definition",
        },
        **{"confidence": confidence, "verdict": verdict, "tags": tags, **decided},
    )


@pytest.mark.parametrize(
    ("confidence", "verdict", "edges"),
    [
        (0.7, None, ["TEACHES"]),
        (0.69, None, []),
        (0.9, "approve", ["TEACHES", "TEACHES_VERIFIED"]),
        (0.4, "approve", ["TEACHES_VERIFIED"]),
        (0.9, "reject", []),
    ],
)
def test_a_links_edges_follow_its_confidence_and_its_verdict(confidence, verdict, edges):
    patch = links_patch(uuid4(), [link(confidence, verdict)], 0.7)
    assert [edge.type for edge in patch.edges] == edges


@pytest.mark.parametrize(("weakest", "flags"), [(0.8, [False] * 2), (0.5, [True] * 2), (0.49, [])])
def test_the_weakest_tag_decides_whether_tags_are_written_or_flagged(weakest, flags):
    tags = [
        {"axis": "system", "code": "CV", "confidence": 0.95},
        {"axis": "discipline", "code": "PHAR", "confidence": weakest},
    ]
    patch = concept_patch(CONCEPT, link(tags=tags), 0.5, 0.8)
    assert [edge.properties["flagged"] for edge in patch.edges] == flags


def test_a_task_is_restated_only_when_it_changes_and_closes_with_its_links():
    sure, doubtful = link(0.9), link(0.5)
    stated = {task.task: task for task in restated([sure, doubtful], {}, 0.7)}
    assert [task.kind for task in stated.values()] == [CONCEPT_LINK, DOUBTFUL_CONCEPT_LINK]
    assert restated([doubtful, sure], stated, 0.7) == []
    grown, closed = restated([sure, link(0.8)], stated, 0.7)
    assert (grown.version, len(grown.parts), grown.closed) == (2, 2, False)
    assert (closed.version, closed.closed) == (2, True)
    assert restated([sure], stated | {closed.task: closed}, 0.7) == []

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from journey_contracts.reviews import CONCEPT_LINK, DOUBTFUL_CONCEPT_LINK, SAME_CONCEPT
from journey_contracts.usmle import UsmleTag
from journey_extract.concepts.links import PassageLink
from journey_extract.concepts.patches import links_patch
from journey_extract.concepts.review_tasks import link_tasks
from journey_extract.concepts.usmle_tags import gate
from journey_extract.duplicates.review_tasks import doubt_task
from journey_extract.duplicates.store import IdentityDoubt
from journey_extract.main_concepts.standing import placed
from journey_extract.settings import ExtractSettings
from journey_runtime.read_models.publishing import changed_states

DOCUMENT, CONCEPT, COURSE = uuid4(), uuid4(), uuid4()


def link(confidence=0.9, verdict=None):
    decided = {"decided_by": uuid4(), "decided_at": datetime.now(UTC)} if verdict else {}
    return PassageLink(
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
        **{
            "confidence": confidence,
            "verdict": verdict,
            "proposed": CONCEPT,
            "title": "Digoxin",
            **decided,
        },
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
    patch = links_patch(uuid4(), [link(confidence, verdict)], [], 0.7)
    assert [edge.type for edge in patch.edges] == edges


@pytest.mark.parametrize(("weakest", "passed"), [(0.8, "write"), (0.5, "flag"), (0.49, "queue")])
def test_the_weakest_tag_decides_whether_tags_are_written_flagged_or_queued(weakest, passed):
    tags = [
        UsmleTag(axis="system", code="CV", confidence=0.95),
        UsmleTag(axis="discipline", code="PHAR", confidence=weakest),
    ]

    assert gate(tags, ExtractSettings.model_construct()) == passed


@pytest.mark.parametrize("is_main", [True, False])
def test_a_decided_passage_that_is_read_again_gets_its_confidence_back(is_main):
    as_read = link(0.65, "approve").model_copy(update={"read_confidence": 0.9, "is_main": False})
    (ranked,) = placed([as_read], 1, is_main)
    assert (ranked.confidence, ranked.is_main) == (0.9, True)


def test_a_task_is_restated_only_when_it_changes():
    sure, doubtful = link(0.9), link(0.5)
    stated = {task.key: task for task in changed_states(link_tasks([sure, doubtful], 0.7), {})}
    assert [task.kind for task in stated.values()] == [CONCEPT_LINK, DOUBTFUL_CONCEPT_LINK]
    assert changed_states(link_tasks([doubtful, sure], 0.7), stated) == []

    (grown,) = changed_states(link_tasks([sure, doubtful, link(0.8)], 0.7), stated)

    assert (grown.version, len(grown.parts)) == (2, 2)


@pytest.mark.parametrize("same_course", [True, False])
def test_a_doubt_about_two_concepts_cites_only_its_own_courses_passages(same_course):
    own = link()
    other = link().model_copy(update={"course": COURSE if same_course else uuid4()})
    task = doubt_task(IdentityDoubt.between(SAME_CONCEPT, own, other, "sample", 1), own, other)
    cited = [excerpt.chunk for excerpt in task.evidence.excerpts]
    assert cited == ([own.chunk, other.chunk] if same_course else [own.chunk])

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from journey_extract.concept_structure.groups import grouping
from journey_extract.concept_structure.patches import group_tasks
from journey_extract.concept_structure.store import JudgedGroup
from journey_extract.concept_structure.teaching_order import FirstLesson

COURSE, DOCUMENT = uuid4(), uuid4()


def tasks_for(heading, title, domain=None):
    lesson = {
        **{"name": "Cortisol", "type": "Drug", "quote": "A hormone.", "confidence": 0.9},
        **{"document": DOCUMENT, "document_title": title, "kind": "lecture", "position": 0},
        "uploaded_at": datetime.now(UTC),
        "tags": [{"axis": "system", "code": "CV", "confidence": 0.9}],
    }
    lessons = [FirstLesson(concept=uuid4(), heading=heading, **lesson) for _ in range(5)]
    (group,), _ = grouping(COURSE, lessons, {})
    verdict = {"domain": domain, "verified_by": None, "verified_at": None, "is_stated": False}
    judged = JudgedGroup(course=COURSE, **group._asdict(), **verdict)
    return [task.title.split('"')[1] for task in group_tasks([judged])]


@pytest.mark.parametrize(
    ("heading", "title", "asked"),
    [
        ("Learning Objectives", "2-pituitary.pdf", []),
        ("3. Key points", "notes.md", []),
        ("", "adrenals-and-growth.pptx", []),
        ("Shock > Learning outcomes", "notes.md", ["Shock"]),
        ("Treatment goals", "notes.md", ["Treatment goals"]),
        ("Learning Objectives", "Heart failure, part 2.1", ["Heart failure, part 2.1"]),
    ],
)
def test_only_a_group_that_is_named_after_a_subject_is_a_task(heading, title, asked):
    assert tasks_for(heading, title) == asked


def test_an_approved_group_keeps_its_task_whatever_its_name():
    assert tasks_for("", "notes.md", domain="Cardiovascular System") == ["notes.md"]

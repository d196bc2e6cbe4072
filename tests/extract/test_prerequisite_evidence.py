from datetime import UTC, datetime

import pytest

from journey_contracts.base import derived_id
from journey_extract.concept_structure.prerequisites import implied
from journey_extract.concept_structure.teaching_order import FirstLesson


def lesson(name, type, sentence="", defines=True):
    return FirstLesson(
        concept=derived_id(name),
        name=name,
        type=type,
        document=derived_id("lecture"),
        document_title="Sample lecture",
        kind="lecture",
        uploaded_at=datetime(2026, 1, 1, tzinfo=UTC),
        position=0,
        heading="",
        quote=sentence,
        confidence=0.9,
        statements=(sentence,),
        definitions=(sentence,) if defines else (),
    )


INSULIN = lesson("Insulin", "Protein", "Insulin is a hormone that opposes glucagon.")


@pytest.mark.parametrize(
    "later",
    [
        lesson("Insulin resistance", "Disease"),
        lesson("Diabetes", "Disease", "Diabetes is a disease in which insulin is lacking."),
    ],
)
def test_a_concept_needs_what_it_is_named_after_or_defined_by(later):
    (edge,) = implied([INSULIN, later])
    assert (edge.start, edge.concept) == (INSULIN.concept, later.concept)


@pytest.mark.parametrize(
    "later",
    [
        lesson("Pancreas", "Anatomy", "The pancreas is a gland that secretes insulin."),
        lesson("Glucagon", "Protein", "Glucagon is a hormone that opposes insulin."),
        lesson("Leptin", "Protein", "Like insulin, leptin is a peptide."),
        lesson("Cortisol", "Protein", "Cortisol blunts the action of insulin.", defines=False),
        lesson("Insulin-like growth factor", "Protein"),
    ],
)
def test_naming_an_earlier_concept_is_not_enough(later):
    assert implied([INSULIN, later]) == []

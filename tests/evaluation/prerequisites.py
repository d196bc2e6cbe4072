"""Prerequisites against experts' pairs. The pairs have names and no text, so only names count."""

import csv
from datetime import UTC, datetime

from journey_contracts.base import derived_id
from journey_extract.concept_structure.prerequisites import implied
from journey_extract.concept_structure.teaching_order import FirstLesson
from tests.evaluation.figures import share
from tests.shared_data import shared_file


def figures():
    pairs = []
    for path in sorted(shared_file("prerequisites").glob("test.*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            pairs += csv.DictReader(file)
    proposed = [
        pair for pair in pairs if implied([named(pair["prerequisite"]), named(pair["concept"])])
    ]
    right = sum(pair["label"] == "1" for pair in proposed)
    true = sum(pair["label"] == "1" for pair in pairs)
    yield share("Prerequisites proposed from names that are true", right, len(proposed))
    yield share("True prerequisites that names alone find", right, true)


def named(name):
    return FirstLesson(
        concept=derived_id(name),
        name=name,
        type="Other",
        document=derived_id("physics"),
        document_title="Physics",
        kind="lecture",
        uploaded_at=datetime(2026, 1, 1, tzinfo=UTC),
        position=0,
        heading="",
        quote="",
        confidence=1,
    )

"""Mastery and the chain of attempts, as the graph holds them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby
from uuid import UUID

from more_itertools import chunked

from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.estimates.estimate import MasteryEstimate

# A day's attempts go in batches of this many, so that one more does not send the whole day again.
_BATCH = 10


def student_patch(student: UUID) -> Patch:
    return Patch(aggregate=f"student/{student}", nodes=(Node(ref=Ref("Student", str(student))),))


def mastery_patch(student: UUID, concept: UUID, estimate: MasteryEstimate | None) -> Patch:
    aggregate = f"mastery/{student}/{concept}"
    ref = Ref("ConceptMastery", f"{student}/{concept}")
    if estimate is None:
        return Patch(aggregate=aggregate)
    # Rounded, so that most of what a new fit moves is not sent again.
    properties: dict[str, Property] = {
        "probability": round(estimate.probability, 2),
        "low": round(estimate.low, 2),
        "high": round(estimate.high, 2),
        "evidence": estimate.evidence,
    }
    edges = (
        Edge(start=Ref("Student", str(student)), type="HAS_MASTERY", end=ref),
        Edge(start=ref, type="FOR_CONCEPT", end=Ref("SubConcept", str(concept))),
    )
    return Patch(aggregate=aggregate, nodes=(Node(ref=ref, properties=properties),), edges=edges)


def attempt_patches(
    student: UUID, attempts: Sequence[ScoredAttempt], first_day: date, projected: Mapping[date, int]
) -> Iterator[Patch]:
    """They replace all from `first_day` on. `projected` counts the graph's attempts by day."""
    previous = None
    for day, count in projected.items():
        if day < first_day:
            previous = _attempt_ref(student, day, count - 1)
        else:
            for batch in range(math.ceil(count / _BATCH)):
                yield Patch(aggregate=f"attempts/{student}/{day}/{batch}")
    for day, of_day in groupby(attempts, key=lambda attempt: attempt.at.date()):
        for batch, numbered in enumerate(chunked(enumerate(of_day), _BATCH)):
            nodes = []
            edges = []
            for position, attempt in numbered:
                ref = _attempt_ref(student, day, position)
                facts: dict[str, Property] = {"at": attempt.at.isoformat(), "score": attempt.score}
                item = Ref("AssessmentItem", f"{attempt.item}/{attempt.version.number}")
                nodes.append(Node(ref=ref, properties=facts))
                edges.append(Edge(start=Ref("Student", str(student)), type="ATTEMPTED", end=ref))
                edges.append(Edge(start=ref, type="ON_ITEM", end=item))
                if previous:
                    edges.append(Edge(start=previous, type="NEXT", end=ref))
                previous = ref
            aggregate = f"attempts/{student}/{day}/{batch}"
            yield Patch(aggregate=aggregate, nodes=tuple(nodes), edges=tuple(edges))


def _attempt_ref(student: UUID, day: date, position: int) -> Ref:
    """Named by its position in the day, so that a late attempt moves no node to another batch."""
    return Ref("AttemptRecord", f"{student}/{day}/{position}")

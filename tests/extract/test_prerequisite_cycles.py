import random
from graphlib import CycleError, TopologicalSorter
from uuid import UUID

import pytest

from journey_extract.concept_structure.prerequisites import (
    ConceptEdge,
    cycle_closed_by,
    without_cycles,
)


def edge(start, end):
    return ConceptEdge("PREREQUISITE_OF", UUID(int=start), UUID(int=end), confidence=0.7)


def is_acyclic(edges):
    sorter = TopologicalSorter()
    for link in edges:
        sorter.add(link.concept, link.start)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


@pytest.mark.parametrize("seed", range(10))
def test_no_cycle_is_kept_and_only_what_would_close_one_is_left_out(seed):
    chance = random.Random(seed)
    edges = list(dict.fromkeys(edge(*chance.sample(range(15), 2)) for _ in range(50)))
    kept = without_cycles(edges)
    assert is_acyclic(kept)
    assert not any(is_acyclic([*kept, each]) for each in edges if each not in kept)


def test_a_very_long_cycle_is_found():
    chain = [edge(number, number + 1) for number in range(3000)]
    assert len(cycle_closed_by(UUID(int=3000), UUID(int=0), chain)) == 3001
    assert cycle_closed_by(UUID(int=0), UUID(int=3000), chain) == []

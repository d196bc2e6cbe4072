import random
from uuid import UUID

import networkx as nx
import pytest

from journey_extract.structure.prerequisites import Tie, cycle_closed_by, without_cycles


def tie(start, end):
    return Tie("PREREQUISITE_OF", UUID(int=start), UUID(int=end), confidence=0.7)


def is_acyclic(ties):
    return nx.is_directed_acyclic_graph(nx.DiGraph((each.start, each.concept) for each in ties))


@pytest.mark.parametrize("seed", range(10))
def test_no_cycle_is_kept_and_only_what_would_close_one_is_left_out(seed):
    chance = random.Random(seed)
    ties = list(dict.fromkeys(tie(*chance.sample(range(15), 2)) for _ in range(50)))
    kept = without_cycles(ties)
    assert is_acyclic(kept)
    assert not any(is_acyclic([*kept, each]) for each in ties if each not in kept)


def test_a_very_long_cycle_is_found():
    chain = [tie(number, number + 1) for number in range(3000)]
    assert len(cycle_closed_by(UUID(int=3000), UUID(int=0), chain)) == 3001
    assert cycle_closed_by(UUID(int=0), UUID(int=3000), chain) == []

import random
from itertools import combinations
from uuid import UUID

import pytest

from journey_exams.assembly.blueprint import Blueprint, PoolItem, requirements_of
from journey_exams.assembly.solver import assemble, explain


def item(number, bloom=1, objectives=(), like=(), seconds=60, systems=(), information=0.2):
    ids = ([UUID(int=each) for each in them] for them in (objectives, like))
    return PoolItem(UUID(int=number), 1, bloom, 1, *ids, seconds, systems, information)


def required(pool, pinned=(), **blueprint):
    return requirements_of(Blueprint(**blueprint), pool, [UUID(int=it) for it in pinned], {})


@pytest.mark.parametrize("seed", range(25))
def test_it_finds_the_exam_that_trying_all_finds_or_a_clash_with_nothing_idle(seed):
    chance = random.Random(seed)
    pool = [
        item(
            number,
            chance.randint(1, 3),
            chance.sample(range(6), chance.randint(0, 2)),
            [chance.randrange(number)] if number and chance.random() < 0.3 else [],
            chance.randint(40, 110),
            [chance.choice(["CV", "RESP"])],
            chance.uniform(0.05, 0.5),
        )
        for number in range(10)
    ]
    wanted = required(
        pool,
        chance.sample(range(10), 1),
        length=5,
        bloom={1: {"min": 2}, 3: {"max": 1}},
        systems={"CV": {"min": chance.randint(1, 3)}},
        minutes=chance.randint(5, 8),
    )
    best = max(each.information for each in pool)

    def worth(places):
        covered = {objective for at in places for objective in pool[at].objectives}
        return 2 * len(covered) + sum(pool[at].information for at in places) / best

    def exams(requirements):
        every = (places for size in range(11) for places in combinations(range(10), size))
        return [it for it in every if all(each.is_met_by(it) for each in requirements)]

    if fitting := exams(wanted):
        chosen = assemble(pool, wanted)
        assert tuple(chosen) in fitting
        assert worth(chosen) == pytest.approx(max(map(worth, fitting)), rel=0.006)
        return
    assert assemble(pool, wanted) is None
    why = explain(len(pool), wanted)
    assert why.shortages or why.clash
    if why.clash:
        assert not exams([each for each in wanted if str(each) in why.clash])
        assert all(
            exams([it for it in wanted if str(it) in why.clash and str(it) != one])
            for one in why.clash
        )


def test_it_says_what_is_missing_where_and_what_clashes():
    pool = [item(n, 1, systems=["CV"]) for n in range(5)] + [item(n, 3) for n in range(5, 9)]
    wanted = required(
        pool, length=5, bloom={3: {"min": 3}, 4: {"min": 2}}, systems={"CV": {"min": 4}}, minutes=60
    )
    why = explain(len(pool), wanted)
    assert [(it.requirement, it.missing) for it in why.shortages] == [
        ("Bloom level 4: at least 2 items", 2)
    ]
    assert [each.partition(":")[0][:11] for each in why.clash] == [
        "Length",
        "Bloom level",
        "Cardiovascu",
    ]
    assert sum(int(each.split(": ")[1][0]) for each in why.nearest) == 2


def test_an_empty_pool_is_a_shortage():
    assert assemble([], wanted := required([], length=3)) is None
    assert str(explain(0, wanted)) == "Length: 3 items, but the pool has 0: 3 missing."

"""A change of mastery never goes against the answer."""

import random

import pytest

from journey_mastery.knowledge_tracing.models import TRACERS
from journey_mastery.knowledge_tracing.tracer import Learner, ModelName, Observation


def any_tracer(model, chance):
    """With settings and parameters from the whole range that a fit may give."""
    if model is ModelName.BKT:
        highest = 0.99, 0.99, 0.49, 0.49
        return TRACERS[model](
            (), {k: [chance.uniform(0.001, it) for it in highest] for k in range(4)}
        )
    ranges = (
        (-2, 2),
        (0.01, 0.4),
        (0.01, 0.4),
        (0.02, 0.8),
        (0.15, 4),
        (0, 0.02),
        (0.2, 4),
        (0, 0.4),
    )
    difficulties = {key: (chance.gauss(0, 2),) for key in (*range(4), *"pqrstu")}
    return TRACERS[model]([chance.uniform(*bounds) for bounds in ranges], difficulties)


@pytest.mark.parametrize("model", ModelName)
def test_mastery_moves_with_each_answer_on_its_concept_and_with_no_other(model):
    for seed in range(200):
        chance = random.Random(seed)
        tracer = any_tracer(model, chance) if seed else TRACERS[model]((), {})
        learner = Learner()
        shown = {}
        skill = chance.random()
        for _ in range(60):
            concepts = tuple(chance.sample(range(4), chance.choice((1, 1, 2, 3))))
            is_right = chance.random() < skill
            tracer.observe(
                learner, Observation(0, chance.choice("pqrstu"), concepts, float(is_right))
            )
            now = {key: tracer.belief(learner, key, 1).probability for key in learner.concepts}
            for concept, before in shown.items():
                step = now[concept] - before
                if concept not in concepts:
                    assert step == 0, seed
                elif 1e-5 < before < 1 - 1e-5:
                    assert step > 0 if is_right else step < 0, seed
                else:
                    assert step >= 0 if is_right else step <= 0, seed
            shown = now

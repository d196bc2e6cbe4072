"""Made-up students whose true abilities are known."""

import random

import numpy

from journey_mastery.item_analysis.irt import ability
from journey_mastery.numerics import logistic
from journey_mastery.practice.item_selection import PracticeCandidate, choose_item


def responses(students, items, seed=0, seen=1.0):
    """With the true slopes and difficulties."""
    chance = numpy.random.default_rng(seed)
    a, b = chance.lognormal(0, 0.3, items), chance.normal(0, 1, items)
    right = chance.random((students, items)) < logistic(a * (chance.normal(size=(students, 1)) - b))
    return numpy.where(chance.random(right.shape) < seen, right, numpy.nan), a, b


def practised(students, pool=500, concepts=100, seed=0, cap=0.2):
    """The errors after 15 adaptive items and 30 random ones, and the widest reach of an item."""
    chance, numbers = random.Random(seed), numpy.random.default_rng(seed)
    a, b = numbers.lognormal(0.2, 0.3, pool), numbers.normal(0, 1, pool)
    candidates = [
        PracticeCandidate(at, a[at], b[at], (at % concepts,), 0, False) for at in range(pool)
    ]
    errors = []
    for truth in numbers.normal(size=students):
        answers = (numbers.random(pool) < logistic(a * (truth - b))).astype(float)
        given = []
        while len(given) < 15:
            level = ability(answers[given], a[given], b[given])
            rest = [each for each in candidates if each.item not in given]
            pick = choose_item(
                rest, level, {}, {at % concepts for at in given}, int(cap * students), chance
            )
            candidates[pick.item] = pick._replace(reached=pick.reached + 1)
            given.append(pick.item)
        tests = given, chance.sample(range(pool), 30)
        errors.append([ability(answers[it], a[it], b[it]) - truth for it in tests])
    adaptive, at_random = numpy.sqrt(numpy.square(errors).mean(0))
    return adaptive, at_random, max(each.reached for each in candidates) / students

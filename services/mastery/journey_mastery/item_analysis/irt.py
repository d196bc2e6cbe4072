"""The two-parameter logistic model: logit = a (ability - b), with abilities from N(0, 1)."""

from typing import NamedTuple

import numpy

from journey_mastery.numerics import Floats, logistic

_NODES = numpy.linspace(-5, 5, 41)
_LOG_WEIGHTS = -(_NODES**2) / 2
_LOG_A_SD = 0.3
_B_SD = 1.5
_CYCLES = 1000
# Without priors, a small class can send a slope off without end.
_STEEPEST = 6
_FURTHEST = 15
# With fewer students to an item than this, the whole information matrix is too noisy to invert.
_STUDENTS_FOR_WHOLE_MATRIX = 10


class IrtParameters(NamedTuple):
    a: Floats
    b: Floats
    a_error: Floats
    b_error: Floats


def calibrate(scores: Floats, *, priors: bool = True) -> IrtParameters:
    """Marginal maximum likelihood by EM. A row is a student, and NaN an item that was not seen.

    The priors are log a ~ N(0, 0.3) and b ~ N(0, 1.5).
    """
    seen = (~numpy.isnan(scores)).astype(float)
    right = numpy.nan_to_num(scores)
    share = (right.sum(0) + 0.5) / (seen.sum(0) + 1)
    a = numpy.ones(len(share))
    d = numpy.log(share / (1 - share))
    for _ in range(_CYCLES):
        posterior = _posterior(right, seen, a, d)
        new_a, new_d = _maximised(right.T @ posterior, seen.T @ posterior, a, d, priors)
        moved = max(abs(new_a - a).max(), abs(new_d - d).max())
        a = new_a
        d = new_d
        if moved < (1e-4 if priors else 1e-5):
            break
    a = numpy.where(abs(a) < 1e-6, 1e-6, a)
    return IrtParameters(a, -d / a, *_errors(right, seen, a, d, priors))


def ability(scores: Floats, a: Floats, b: Floats) -> float:
    """The posterior mean, after answers to items with these parameters."""
    return float(_posterior(scores[None], numpy.ones((1, len(scores))), a, -a * b)[0] @ _NODES)


def information(a: Floats, b: Floats, at: float) -> Floats:
    chance = logistic(a * (at - b))
    fisher: Floats = a * a * chance * (1 - chance)
    return fisher


def _posterior(right: Floats, seen: Floats, a: Floats, d: Floats) -> Floats:
    logits = numpy.outer(a, _NODES) + d[:, None]
    logs = right @ logits - seen @ numpy.logaddexp(0, logits) + _LOG_WEIGHTS
    weights = numpy.exp(logs - logs.max(1, keepdims=True))
    posterior: Floats = weights / weights.sum(1, keepdims=True)
    return posterior


def _maximised(
    right: Floats, seen: Floats, a: Floats, d: Floats, priors: bool
) -> tuple[Floats, Floats]:
    """One Newton step for every item, from the counts that are expected at each node."""
    chance = logistic(numpy.outer(a, _NODES) + d[:, None])
    design = numpy.stack([_NODES, numpy.ones_like(_NODES)], axis=1)
    gradient = (right - seen * chance) @ design
    curvature = numpy.einsum("jq,qk,ql->jkl", seen * chance * (1 - chance), design, design)
    if priors:
        pull, stiffness = _prior(a, d)
        gradient += pull
        curvature += stiffness
    step = numpy.linalg.solve(curvature + 1e-8 * numpy.eye(2), gradient[..., None])[..., 0]
    step /= abs(step).max(1, keepdims=True).clip(min=1)
    least = a / 2 if priors else -_STEEPEST
    return (a + step[:, 0]).clip(least, _STEEPEST), (d + step[:, 1]).clip(-_FURTHEST, _FURTHEST)


def _prior(a: Floats, d: Floats) -> tuple[Floats, Floats]:
    """Its gradient and its curvature, by a and d."""
    standardised = numpy.stack([numpy.log(a) / _LOG_A_SD, -d / a / _B_SD], axis=1)
    slopes = numpy.array([[1 / (a * _LOG_A_SD), 0 * a], [d / (a * a * _B_SD), -1 / (a * _B_SD)]])
    pull = -numpy.einsum("jp,pkj->jk", standardised, slopes)
    return pull, numpy.einsum("pkj,plj->jkl", slopes, slopes)


def _errors(
    right: Floats, seen: Floats, a: Floats, d: Floats, priors: bool
) -> tuple[Floats, Floats]:
    """From the cross products of the students' scores, which allow for abilities being unknown."""
    posterior = _posterior(right, seen, a, d)
    chance = logistic(numpy.outer(_NODES, a) + d)
    by_a = right * (posterior @ _NODES)[:, None] - seen * ((posterior * _NODES) @ chance)
    scores = numpy.stack([by_a, right - seen * (posterior @ chance)], axis=2)
    students, items = right.shape
    stiffness = 1e-8 * numpy.eye(2) + (_prior(a, d)[1] if priors else numpy.zeros((items, 2, 2)))
    if seen.sum(0).min() >= _STUDENTS_FOR_WHOLE_MATRIX * items:
        flat = scores.reshape(students, -1)
        item = numpy.arange(items)
        matrix = (flat.T @ flat).reshape(items, 2, items, 2)
        matrix[item, :, item] += stiffness
        inverse = numpy.linalg.inv(matrix.reshape(2 * items, -1)).reshape(matrix.shape)
        blocks = inverse[item, :, item]
    else:
        blocks = numpy.linalg.inv(numpy.einsum("ijk,ijl->jkl", scores, scores) + stiffness)
    to_b = numpy.stack([d / a**2, -1 / a], axis=1)
    return abs(blocks[:, 0, 0]) ** 0.5, abs(numpy.einsum("jk,jkl,jl->j", to_b, blocks, to_b)) ** 0.5

"""Mixed-integer programs, solved by HiGHS: the best exam, and why there is none."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, count

import highspy
import numpy

from journey_exams.assembly.blueprint import PINNED, TWINS, PoolItem, Requirement
from journey_exams.assembly.schemas import Impossibility, Shortage
from journey_runtime import Hopeless

_SECONDS = 20
# The search ends this close to the best that there could be.
_GAP = 0.005


def _solve(
    items: int, worth: Sequence[float], tops: Sequence[float], rows: Sequence[Requirement]
) -> list[float] | None:
    """The first columns are the items, each 0 or 1. The rest lie between 0 and their `tops`."""
    if not worth:
        return [] if all(row.least <= 0 for row in rows) else None
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    options: dict[str, bool | float | str] = {
        "output_flag": False,
        "time_limit": float(_SECONDS),
        "mip_rel_gap": _GAP,
        "presolve": "off",
        # The relaxed solution is nearly an exam already, so this search only adds time.
        "mip_heuristic_run_feasibility_jump": False,
    }
    for name, value in options.items():
        solver.setOptionValue(name, value)
    columns = numpy.arange(len(worth), dtype=numpy.int32)
    solver.addVars(len(worth), numpy.zeros(len(worth)), numpy.array([1] * items + [*tops], float))
    solver.changeColsCost(len(worth), columns, -numpy.array(worth, float))
    # If the gaps are integers too, the search can stop once it is within 1 of its bound.
    integers = len(worth) if math.inf in tops else items
    solver.changeColsIntegrality(integers, columns[:integers], numpy.ones(integers, numpy.uint8))
    starts = list(accumulate((len(row.weights) for row in rows), initial=0))
    solver.addRows(
        len(rows),
        numpy.array([row.least for row in rows], float),
        numpy.array([math.inf if row.most is None else row.most for row in rows], float),
        starts[-1],
        numpy.array(starts[:-1], numpy.int32),
        numpy.fromiter(chain.from_iterable(row.weights for row in rows), numpy.int32),
        numpy.fromiter(chain.from_iterable(row.weights.values() for row in rows), float),
    )
    solver.run()
    if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return None
    if solver.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
        raise Hopeless(f"No exam was found in {_SECONDS} seconds. Loosen the blueprint.")
    return list(solver.getSolution().col_value)


def assemble(pool: Sequence[PoolItem], requirements: Sequence[Requirement]) -> list[int] | None:
    """The places of the items that cover most objectives, and then give most information."""
    covering = defaultdict[object, dict[int, float]](dict)
    for place, candidate in enumerate(pool):
        for objective in candidate.objectives:
            covering[objective][place] = 1
    rows = list(requirements)
    # Each objective has a column, which can reach 1 only if an item on it is chosen.
    for column, covers in enumerate(covering.values(), len(pool)):
        rows.append(Requirement("Coverage", covers | {column: -1}))
    best = max((candidate.information for candidate in pool), default=0) or 1
    worth = [candidate.information / best for candidate in pool] + [2.0] * len(covering)
    solution = _solve(len(pool), worth, [1] * len(covering), rows)
    return None if solution is None else [i for i in range(len(pool)) if solution[i] > 0.5]


def explain(items: int, requirements: Sequence[Requirement]) -> Impossibility:
    """For requirements that no exam meets."""
    short = [rule for rule in requirements if rule.least > len(rule.weights)]
    shortages = [
        Shortage(
            requirement=str(rule),
            available=len(rule.weights),
            missing=int(rule.least) - len(rule.weights),
        )
        for rule in short
    ]
    groups = [[rule] for rule in requirements if rule.name != TWINS and rule not in short]
    if twins := [rule for rule in requirements if rule.name == TWINS]:
        groups.append(twins)
    clash = _clash(items, groups)
    # A lower bound is what more items could meet, so those give way first.
    firm = [rule for rule in chain(*clash) if not rule.least or rule.name == PINNED]
    loose = [rule for rule in chain(*clash) if rule not in firm]
    if (gaps := _gaps(items, firm, loose)) is None or not any(gaps):
        loose = list(chain(*clash))
        gaps = _gaps(items, [], loose) or []
    nearest = (
        f"{rule.name}: {abs(gap)} {rule.unit} too {'few' if gap > 0 else 'many'}"
        for rule, gap in zip(loose, gaps, strict=True)
        if gap
    )
    return Impossibility(
        shortages=shortages,
        clash=[str(group[0]) for group in clash],
        nearest=list(dict.fromkeys(nearest)),
    )


def _gaps(
    items: int, firm: Sequence[Requirement], loose: Sequence[Requirement]
) -> list[int] | None:
    """How far the nearest exam falls short of each loose one. None if the firm ones clash."""
    rows = list(firm)
    for column, rule in zip(count(items, 2), loose):
        rows.append(rule._replace(weights={**rule.weights, column: 1, column + 1: -1}))
    slacks = 2 * len(loose)
    solution = _solve(items, [0.0] * items + [-1.0] * slacks, [math.inf] * slacks, rows)
    if solution is None:
        return None
    return [round(solution[i] - solution[i + 1]) for i in range(items, items + slacks, 2)]


def _clash(items: int, groups: list[list[Requirement]]) -> list[list[Requirement]]:
    """A set that can't all hold, with none to spare, by Chinneck's elastic and deletion filters."""
    firm: list[list[Requirement]] = []
    while True:
        rest = [group for group in groups if group not in firm]
        gaps = _gaps(items, list(chain(*firm)), loose := list(chain(*rest)))
        if gaps is None:
            break
        if not (giving := {id(rule) for rule, gap in zip(loose, gaps, strict=True) if gap}):
            return []
        firm += [group for group in rest if any(id(rule) in giving for rule in group)]
    for group in list(firm):
        others = [other for other in firm if other is not group]
        if _gaps(items, list(chain(*others)), []) is None:
            firm = others
    return [group for group in groups if group in firm]

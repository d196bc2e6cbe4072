"""The models by name."""

from collections.abc import Callable, Sequence

from journey_mastery.tracing.ability import AbilityFilter
from journey_mastery.tracing.ability_fit import fit_filter
from journey_mastery.tracing.bkt import Bkt, fit_bkt
from journey_mastery.tracing.tracer import Answer, ModelName, Parameters, Tracer

TRACERS: dict[ModelName, Callable[[Sequence[float], Parameters], Tracer]] = {
    ModelName.FILTER: AbilityFilter,
    ModelName.BKT: Bkt,
}
FITTERS: dict[ModelName, Callable[[Sequence[Answer]], Tracer]] = {
    ModelName.FILTER: fit_filter,
    ModelName.BKT: fit_bkt,
}

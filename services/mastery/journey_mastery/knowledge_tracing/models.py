"""The models by name."""

from collections.abc import Callable, Sequence

from journey_mastery.knowledge_tracing.ability_filter import AbilityFilter
from journey_mastery.knowledge_tracing.ability_filter_fit import fit_filter
from journey_mastery.knowledge_tracing.bkt import Bkt, fit_bkt
from journey_mastery.knowledge_tracing.tracer import (
    KnowledgeTracer,
    ModelName,
    Observation,
    Parameters,
)

TRACERS: dict[ModelName, Callable[[Sequence[float], Parameters], KnowledgeTracer]] = {
    ModelName.FILTER: AbilityFilter,
    ModelName.BKT: Bkt,
}
FITTERS: dict[ModelName, Callable[[Sequence[Observation]], KnowledgeTracer]] = {
    ModelName.FILTER: fit_filter,
    ModelName.BKT: fit_bkt,
}

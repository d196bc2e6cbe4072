from datetime import datetime

from journey_contracts.base import Model
from journey_mastery.knowledge_tracing.tracer import ModelName


class NewFit(Model):
    model: ModelName | None = None
    """By default, the one in use."""


class Fit(Model):
    model: ModelName = ModelName.FILTER
    attempts: int = 0
    """How many it was fitted on. With none, it is on its defaults."""
    fitted_at: datetime | None = None
    is_fitting: bool
    replays_waiting: int
    """How many students' mastery is still to follow a fit, or a late or corrected attempt."""
    problem: str | None

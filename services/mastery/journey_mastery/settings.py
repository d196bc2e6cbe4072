from pydantic import Field

from journey_graph.connection import Neo4jSettings
from journey_runtime.settings import Settings


class MasterySettings(Settings, Neo4jSettings):
    fitting_hour: int = Field(default=2, ge=0, le=23)
    """When the models are fitted and alerts are raised each night, in UTC."""
    settling_seconds: float = Field(default=5, ge=0, le=3600)
    """How long new attempts are collected before the graph and an exam's analysis are updated."""
    exposure_cap: float = Field(default=0.2, gt=0, le=1)
    """The largest share of a course's students who may be given the same practice item."""
    alert_risk: float = Field(default=0.25, gt=0, lt=1)
    """A student whose risk of failing is at least this gets an alert."""
    alert_cap: float = Field(default=0.1, gt=0, le=1)
    """The largest share of a course's students who may have an open alert at one time."""

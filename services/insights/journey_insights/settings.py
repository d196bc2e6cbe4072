from pydantic import Field

from journey_graph.connection import Neo4jSettings
from journey_runtime.settings import Settings


class InsightsSettings(Settings, Neo4jSettings):
    scan_hour: int = Field(default=6, ge=0, le=23)
    """When the nightly scan runs, in UTC."""
    gap_coverage: float = Field(default=0.3, gt=0, le=1)
    """Faculty are told of a cell whose coverage falls below this."""
    recovery_days: float = Field(default=7, gt=0)
    """After generating in a cell, its priority recovers half of what it lacks in this time."""
    schools_in_memory: int = Field(default=20, ge=1)
    """How many schools' graphs one replica keeps. The others are read again when asked for."""

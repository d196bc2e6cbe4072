from pydantic import Field

from journey_graph.connection import Neo4jSettings
from journey_runtime.settings import Settings


class InsightsSettings(Settings, Neo4jSettings):
    scan_hour: int = Field(default=6, ge=0, le=23)
    """When the nightly scan runs, in UTC."""
    gap_coverage: float = Field(default=0.3, gt=0, le=1)
    """Faculty are notified when a cell of the coverage heatmap falls below this share."""
    recovery_days: float = Field(default=7, gt=0)
    """A cell loses priority when a new question is approved, and regains half in this many days."""
    schools_in_memory: int = Field(default=20, ge=1)
    """How many schools' graphs a replica keeps in memory. Others are read from Neo4j on demand."""

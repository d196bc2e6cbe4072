from pydantic import Field

from journey_runtime.settings import Settings


class ReviewSettings(Settings):
    quiet_seconds: float = Field(default=300, gt=0)
    """Directors are told of a course's new tasks once no more have arrived for this long."""

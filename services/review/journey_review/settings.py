from pydantic import Field

from journey_runtime.settings import Settings


class ReviewSettings(Settings):
    quiet_seconds: float = Field(default=300, gt=0)
    """How long no task must have come to a course before its directors are told."""

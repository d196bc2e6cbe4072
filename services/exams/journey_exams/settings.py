from pydantic import Field

from journey_runtime.settings import Settings


class ExamsSettings(Settings):
    outage_seconds: float = Field(default=3, ge=2, le=60)
    """A stall this long during an exam counts as an outage. Students get the lost time back."""
    outage_grace_seconds: float = Field(default=60, ge=1, le=600)
    """After an outage, an exam stays open at least this long, so browsers can send answers."""

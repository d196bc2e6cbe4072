from pydantic import Field

from journey_runtime.settings import Settings


class ExamsSettings(Settings):
    outage_seconds: float = Field(default=3, ge=2, le=60)
    """A stall of this length is an outage, whose time sittings get back. So is any failure."""
    outage_grace_seconds: float = Field(default=60, ge=1, le=600)
    """The least time that an outage leaves a sitting, in which browsers send what they hold."""

from pydantic import Field

from journey_runtime.settings import Settings


class ExamsSettings(Settings):
    outage_seconds: float = Field(default=3, ge=2, le=60)
    """A stall this long counts as an outage, as any failure does. Students get the time back."""
    outage_grace_seconds: float = Field(default=60, ge=1, le=600)
    """After an outage, a sitting has at least this long left for browsers to send answers."""

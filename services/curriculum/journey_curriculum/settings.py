from pydantic import Field

from journey_llm.settings import LlmSettings
from journey_runtime.settings import Settings


class CurriculumSettings(Settings, LlmSettings):
    mapping_model: str = "claude-haiku-5-5"
    """The Claude model that ranks ILOs and framework entries."""
    least_queued_confidence: float = Field(default=0.3, ge=0, le=1)
    """An ILO's best match in a framework is sent for review only if it has this confidence."""
    addressing_cosine: float = Field(default=0.55, ge=0, le=1)
    """An objective that names no concept is linked to concepts with at least this similarity."""

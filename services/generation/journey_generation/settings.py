from journey_claude.paid import ClaudeSettings
from journey_runtime.settings import Settings


class GenerationSettings(Settings, ClaudeSettings):
    writing_model: str = "claude-sonnet-5-6"
    """The Claude model that writes vignettes."""

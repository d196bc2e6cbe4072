from journey_claude.paid import ClaudeSettings
from journey_runtime.settings import Settings


class ItemBankSettings(Settings, ClaudeSettings):
    tagging_model: str = "claude-haiku-5-5"
    """The Claude model that plans and tags items."""

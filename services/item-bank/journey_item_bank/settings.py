from journey_llm.settings import LlmSettings
from journey_runtime.settings import Settings


class ItemBankSettings(Settings, LlmSettings):
    tagging_model: str = "claude-haiku-5-5"
    """The Claude model that plans and tags items."""

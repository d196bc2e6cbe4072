from pydantic import Field

from journey_graph.connection import Neo4jSettings
from journey_llm.settings import LlmSettings
from journey_runtime.settings import Settings


class GenerationSettings(Settings, LlmSettings, Neo4jSettings):
    tagging_model: str = "claude-haiku-5-5"
    """The Claude model that plans and tags items."""
    writing_model: str = "claude-sonnet-5-6"
    """The Claude model that writes items, and then tries to answer them as a student would."""
    critic_model: str = "claude-opus-5-6"
    """The Claude model that scores items."""
    context_tokens: int = Field(default=4000, ge=1000, le=50_000)
    """The most tokens of source material that an item is written from."""
    golden_hour: int = Field(default=3, ge=0, le=23)
    """When the golden set is scored each night, in UTC."""
    job_slots: int = Field(default=64, ge=1, le=100)
    """Questions that one replica drafts at once. Drafting mostly waits for Claude."""

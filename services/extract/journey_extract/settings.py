from journey_contracts.base import Confidence
from journey_llm.settings import LlmSettings
from journey_runtime.settings import Settings


class ExtractSettings(Settings, LlmSettings):
    reading_model: str = "claude-haiku-5-5"
    """The Claude model that reads chunks."""
    teaches_threshold: Confidence = 0.7
    """A link with a lower confidence stays out of the graph until a person confirms it."""
    tags_written_from: Confidence = 0.5
    """A concept's USMLE tags go into the graph only if each has at least this confidence."""
    tags_trusted_from: Confidence = 0.8
    """USMLE tags with a lower confidence are flagged in the graph."""
    same_concept_cosine: Confidence = 0.92
    """Names at least this similar are one concept, unless their words differ in meaning."""
    same_definition_cosine: Confidence = 0.35
    """A concept goes to review if a new definition is less similar than this to earlier ones."""

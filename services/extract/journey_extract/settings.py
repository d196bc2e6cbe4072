from journey_contracts.base import Confidence
from journey_llm.settings import LlmSettings
from journey_runtime.settings import Settings


class ExtractSettings(Settings, LlmSettings):
    reading_model: str = "claude-haiku-5-5"
    """The Claude model that reads chunks."""
    teaches_threshold: Confidence = 0.7
    """Below this confidence, a passage's link to a concept enters the graph only once confirmed."""
    tags_written_from: Confidence = 0.5
    """A concept's USMLE tags go into the graph only if each has at least this confidence."""
    tags_trusted_from: Confidence = 0.8
    """USMLE tags with a confidence below this are flagged as doubtful in the graph."""
    same_concept_cosine: Confidence = 0.92
    """Concepts whose names are at least this similar are checked for being the same concept."""
    same_definition_cosine: Confidence = 0.35
    """A concept goes to review if a new definition is less similar than this to earlier ones."""

from journey_contracts.base import Confidence
from journey_llm.settings import LlmSettings
from journey_runtime.settings import Settings


class ExtractSettings(Settings, LlmSettings):
    reading_model: str = "claude-haiku-5-5"
    """The Claude model that reads chunks."""
    teaches_threshold: Confidence = 0.7
    """A link below this makes no edge until a person confirms it."""
    tags_written_from: Confidence = 0.5
    """A concept's USMLE tags are written if the weakest of them reaches this."""
    tags_trusted_from: Confidence = 0.8
    """Below this, they are written as flagged."""
    same_concept_cosine: Confidence = 0.92
    """Names that embed this alike are one concept, unless their words differ in meaning."""
    same_definition_cosine: Confidence = 0.35
    """A known name goes to review if its new definition is less like its others than this."""

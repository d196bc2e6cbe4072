from pydantic import Field, Json, SecretStr

from journey_runtime.settings import HttpUrl, Settings
from journey_text.minilm import MiniLmSettings

_LIST_PRICES = {"voyage-4-large": 0.12, "voyage-4": 0.06, "voyage-4-lite": 0.02}


class EmbedSettings(Settings, MiniLmSettings):
    voyage_api_key: SecretStr | None = None
    """Your API key for Voyage. Without it, embeddings come from the local model MiniLM."""
    voyage_model: str = "voyage-4"
    """Any Voyage model that offers 1,024 dimensions."""
    voyage_base_url: HttpUrl | None = None
    """Voyage's address, with /v1."""
    voyage_prices: Json[dict[str, float]] = Field(default_factory=dict)
    """Overrides prices, in dollars per million tokens: {"MODEL": 0.06}."""
    similar_question_cosine: float = Field(default=0.85, gt=0, le=1)
    """A question at least this similar to an earlier question of its course is flagged."""
    same_question_cosine: float = Field(default=0.95, gt=0, le=1)
    """Two questions are duplicates if they have the same answer and at least this similarity."""

    def dollars(self, tokens: int) -> float | None:
        price = (_LIST_PRICES | self.voyage_prices).get(self.voyage_model)
        return None if price is None else price * tokens / 1_000_000

"""The settings of every service that may use a language model."""

from pydantic import Field, Json, SecretStr

from journey_llm.usage import DEFAULT_PRICES, Price
from journey_runtime.settings import HttpUrl, SettingsGroup


class LlmSettings(SettingsGroup):
    anthropic_api_key: SecretStr | None = None
    """Your API key for Claude. Without it, the service uses its built-in rules instead."""
    anthropic_base_url: HttpUrl = "https://api.anthropic.com"
    """Anthropic's address, without /v1."""
    anthropic_prices: Json[dict[str, Price]] = Field(default_factory=dict)
    """Overrides prices, in dollars per million tokens: {"MODEL": {"input": 2, "output": 10}}."""

    @property
    def model_prices(self) -> dict[str, Price]:
        return {**DEFAULT_PRICES, **self.anthropic_prices}

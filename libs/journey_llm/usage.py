"""The tokens that one call used, and their price."""

from collections.abc import Mapping

from pydantic import NonNegativeFloat

from journey_contracts.base import Model


class Usage(Model):
    model: str
    input_tokens: int
    """Those of the prompt that were neither written to the prompt cache nor read from it."""
    output_tokens: int
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    dollars: float | None = None
    """None for a model with no price."""

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_write_tokens + self.cache_read_tokens


class Price(Model):
    """Dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_write_factor: NonNegativeFloat = 1.25
    cache_read_factor: NonNegativeFloat = 0.1
    long_prompt_tokens: int = 100_000
    long_prompt_factor: NonNegativeFloat = 1
    """Multiplies the whole bill when the prompt is longer than long_prompt_tokens."""

    def dollars(self, usage: Usage) -> float:
        prompt = (
            usage.input_tokens
            + usage.cache_write_tokens * self.cache_write_factor
            + usage.cache_read_tokens * self.cache_read_factor
        )
        factor = self.long_prompt_factor if usage.prompt_tokens > self.long_prompt_tokens else 1
        return factor * (prompt * self.input + usage.output_tokens * self.output) / 1_000_000


DEFAULT_PRICES: Mapping[str, Price] = {
    "claude-haiku-4-5": Price(input=1, output=5),
    "claude-haiku-5-5": Price(input=0.1, output=0.5, long_prompt_factor=5),
    "claude-sonnet-5-6": Price(input=2, output=10),
    "claude-opus-5-5": Price(input=4, output=20),
    "claude-opus-5-6": Price(input=4, output=20),
}

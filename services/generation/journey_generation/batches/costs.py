"""What a batch is likely to cost."""

from journey_generation.batches.schemas import Estimate
from journey_generation.runs.run import MOST_CORRECTIONS
from journey_generation.settings import GenerationSettings
from journey_llm.usage import Usage

# An allowance for thinking, which is billed as output. It has not been measured on Claude.
_THINKING = 500


def estimate_cost(items: int, tries: int, settings: GenerationSettings) -> Estimate:
    tagger = settings.tagging_model
    writer = settings.writing_model
    critic = settings.critic_model
    if not settings.model_prices.keys() >= {tagger, writer, critic}:
        return Estimate(items=items, dollars=None, dollars_with_retries=None)

    def call(model: str, sent: int, written: int) -> float:
        usage = Usage(model=model, input_tokens=sent, output_tokens=written + _THINKING)
        return settings.model_prices[model].dollars(usage)

    evidence = settings.context_tokens
    solving = call(writer, 1000, 150)
    one_try = sum(
        (
            call(tagger, 2500, 250),
            call(writer, 1700 + evidence, 350),
            call(writer, 1200, 50),
            call(writer, 2000 + evidence // 2, 750),
            call(tagger, 1000, 30),
            solving,
            call(critic, 2500 + evidence // 4, 150),
        )
    )
    corrections = MOST_CORRECTIONS * (call(writer, 2800 + evidence // 2, 1000) + solving)
    return Estimate(
        items=items,
        dollars=round(items * one_try, 2),
        dollars_with_retries=round(items * tries * (one_try + corrections), 2),
    )

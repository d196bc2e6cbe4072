from journey_contracts.reports import CostIncurred, Subject
from journey_embed.settings import EmbedSettings
from journey_runtime.work import Work


def report_cost(work: Work, tokens: int, subject: Subject | None = None) -> None:
    if tokens:
        settings = work.runtime.settings_as(EmbedSettings)
        work.publish(
            CostIncurred(
                subject=subject,
                service="embed",
                model=settings.voyage_model,
                input_tokens=tokens,
                dollars=settings.dollars(tokens),
            )
        )

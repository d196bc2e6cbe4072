from journey_contracts.common_events import CostIncurred, Subject
from journey_embed.deps import Deps
from journey_runtime import Work
from journey_school.budgets.spending_limit import record_cost


def report_cost(work: Work[Deps], tokens: int, subject: Subject | None = None) -> None:
    if tokens:
        settings = work.deps.settings
        model = settings.voyage_model
        dollars = settings.dollars(tokens)
        cost = CostIncurred(
            subject=subject, service="embed", model=model, input_tokens=tokens, dollars=dollars
        )
        record_cost(work, cost)

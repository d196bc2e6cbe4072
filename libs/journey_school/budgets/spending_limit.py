"""Holds back paid work while a school's budget for the month is spent.

A service that pays lists BudgetChanged among its read models, and consumes `on_costs_incurred`.
It adds the costs that accounts has not counted yet, so the limit holds while accounts is down.
"""

from journey_contracts.common_events import CostIncurred
from journey_contracts.institutions import BudgetChanged
from journey_runtime import ServiceContext, Unavailable, Work
from journey_runtime.observability.telemetry import current_telemetry
from journey_runtime.read_models import latest
from journey_school.budgets import store


def record_cost(work: Work, cost: CostIncurred) -> None:
    work.publish(cost)
    if telemetry := current_telemetry.get(None):
        telemetry.metrics.count_cost(cost)


async def on_costs_incurred(costs: list[CostIncurred], work: Work) -> None:
    budget = await latest(work, BudgetChanged, work.institution)
    if budget and budget.monthly_dollars is None:
        return
    await work.lock("recent costs")
    await store.add_costs(work, costs)
    await store.drop_counted(work, budget)


async def require_budget(ctx: ServiceContext) -> None:
    """Call it before each paid call. The job waits, and its subject's status says why."""
    await ctx.catch_up_unless_kafka_is_down(BudgetChanged)
    async with ctx.work() as work:
        # Or costs could be deleted, as a newer budget counts them, after this one has been read.
        await work.lock("recent costs", shared=True)
        budget = await latest(work, BudgetChanged, ctx.institution)
        if budget is None:
            raise Unavailable("the school's budget has not arrived from accounts yet")
        limit = budget.monthly_dollars
        if limit is not None and await store.spent_this_month(work, budget) >= limit:
            cause = "the school's budget for this month is spent, and an admin can raise it"
            raise Unavailable(cause)

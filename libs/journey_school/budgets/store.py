"""The costs that accounts has not counted yet."""

from collections.abc import Sequence

from journey_contracts.common_events import CostIncurred
from journey_contracts.institutions import BudgetChanged
from journey_runtime import Work

# $1 is a budget's `counted_until`.
_COUNTED = "at <= coalesce(($1::jsonb ->> service)::timestamptz, '-infinity')"


async def add_costs(work: Work, costs: Sequence[CostIncurred]) -> None:
    rows = [(cost.service, work.delivery_of(cost).happened_at, cost.dollars or 0) for cost in costs]
    query = "INSERT INTO recent_costs (service, at, dollars) VALUES ($1, $2, $3)"
    await work.db.executemany(query, rows)


async def drop_counted(work: Work, budget: BudgetChanged | None) -> None:
    query = f"DELETE FROM recent_costs WHERE {_COUNTED} OR at < now() - interval '32 days'"
    await work.db.execute(query, budget.counted_until if budget else {})


async def spent_this_month(work: Work, budget: BudgetChanged) -> float:
    query = f"""
        SELECT coalesce(sum(dollars), 0)
               + CASE WHEN $3 >= date_trunc('month', now(), $2) THEN $4::float ELSE 0 END
        FROM recent_costs WHERE at >= date_trunc('month', now(), $2) AND NOT {_COUNTED}
    """
    spent: float = await work.db.fetchval(
        query, budget.counted_until, budget.time_zone, budget.month_start, budget.spent_dollars
    )
    return spent

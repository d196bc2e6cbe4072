"""A month begins in the school's time zone, which each query is given by name."""

from journey_accounts.budgets.schemas import SchoolBudget, Spending
from journey_contracts.common_events import CostIncurred
from journey_contracts.institutions import BudgetChanged
from journey_runtime import Work
from journey_runtime.postgres import fetch_all
from journey_runtime.read_models import publish_changed


async def add_cost(work: Work, cost: CostIncurred) -> None:
    query = """
        INSERT INTO costs (at, subject, service, model, input_tokens, output_tokens, dollars)
        SELECT $2, $3, service, model, input_tokens, output_tokens, dollars
        FROM jsonb_populate_record(NULL::costs, $1::jsonb - 'subject')
    """
    at = work.delivery_of(cost).happened_at
    await work.db.execute(query, cost, at, cost.subject and cost.subject.id)


async def spending(work: Work, time_zone: str) -> list[Spending]:
    query = """
        SELECT date_trunc('month', at AT TIME ZONE $1)::date AS month, model, count(*) AS calls,
               sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
               sum(dollars) AS dollars
        FROM costs GROUP BY month, model ORDER BY month DESC, model
    """
    return await fetch_all(work.db, Spending, query, time_zone)


async def set_limit(work: Work, monthly_dollars: float | None) -> None:
    query = """
        INSERT INTO budgets (monthly_dollars) VALUES ($1)
        ON CONFLICT (institution) DO UPDATE SET monthly_dollars = $1
    """
    await work.db.execute(query, monthly_dollars)


async def budget_of(work: Work, time_zone: str) -> SchoolBudget:
    query = """
        SELECT (SELECT monthly_dollars FROM budgets), coalesce(sum(dollars), 0) AS spent_dollars,
               count(*) - count(dollars) AS unpriced_calls
        FROM costs WHERE at >= date_trunc('month', now(), $1)
    """
    (budget,) = await fetch_all(work.db, SchoolBudget, query, time_zone)
    return budget


async def publish_budget(work: Work, time_zone: str) -> None:
    await work.lock("budget")
    query = """
        WITH counted AS (
            SELECT service, max(at) AS until, sum(dollars) AS dollars FROM costs
            WHERE at >= date_trunc('month', now(), $1) GROUP BY service
        )
        SELECT institution, 0 AS version, monthly_dollars, $1 AS time_zone,
               date_trunc('month', now(), $1) AS month_start,
               (SELECT coalesce(sum(dollars), 0) FROM counted) AS spent_dollars,
               (SELECT coalesce(jsonb_object_agg(service, until), '{}') FROM counted)
                   AS counted_until
        FROM budgets WHERE monthly_dollars IS NOT NULL
    """
    limited = await fetch_all(work.db, BudgetChanged, query, time_zone)
    unlimited = [BudgetChanged(institution=work.institution, version=0)]
    await publish_changed(work, BudgetChanged, limited or unlimited)

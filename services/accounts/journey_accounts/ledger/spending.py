"""What paid calls have cost, and the month's budget for them."""

from datetime import date

from pydantic import Field, computed_field

from journey_accounts.institutions.store import time_zone
from journey_accounts.rules import ADMIN
from journey_contracts.base import Model
from journey_contracts.common_events import (
    ActionAudited,
    Budget,
    NotificationKind,
    NotificationRequested,
)
from journey_contracts.institutions import BudgetChanged
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_runtime.http import ConditionalContext, Context, Routes, etag_of
from journey_runtime.postgres import fetch_all
from journey_runtime.read_models import publish_changed

routes = Routes("audit and spending")

_WARNED_AT = (1, 0.8)


class Spending(Model):
    month: date
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    """At the configured prices. Null for a model that has none."""


class SchoolBudget(Budget):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.monthly_dollars)


class NewBudget(Model):
    monthly_dollars: float | None = Field(ge=0, le=10**9)
    """Null lifts the limit."""


@routes.get("/v1/spending", ADMIN)
async def list_spending(ctx: Context) -> list[Spending]:
    """Paid calls by month, in the school's time zone, and by model."""
    query = """
        SELECT date_trunc('month', at AT TIME ZONE $1)::date AS month, model, count(*) AS calls,
               sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
               sum(dollars) AS dollars
        FROM costs GROUP BY month, model ORDER BY month DESC, model
    """
    async with ctx.work() as work:
        return await fetch_all(work.db, Spending, query, await time_zone(work))


@routes.get("/v1/budget", ADMIN)
async def get_budget(ctx: Context) -> SchoolBudget:
    async with ctx.work() as work:
        return await budget_of(work)


@routes.put("/v1/budget", ADMIN)
async def set_budget(body: NewBudget, ctx: ConditionalContext) -> SchoolBudget:
    """Once it is spent, paid work waits for the next month or for a higher budget."""
    query = """
        INSERT INTO budgets (monthly_dollars) VALUES ($1)
        ON CONFLICT (institution) DO UPDATE SET monthly_dollars = $1
    """
    detail = "no limit" if body.monthly_dollars is None else f"${body.monthly_dollars:,.2f}"
    async with ctx.work() as work:
        await work.lock("budget")
        ctx.require_unchanged((await budget_of(work)).etag)
        await work.db.execute(query, body.monthly_dollars)
        await publish_budget(work)
        work.publish(ActionAudited(action="budget.set", target=work.institution, detail=detail))
        return await budget_of(work)


async def budget_of(work: Work) -> SchoolBudget:
    query = """
        SELECT (SELECT monthly_dollars FROM budgets), coalesce(sum(dollars), 0) AS spent_dollars,
               count(*) - count(dollars) AS unpriced_calls
        FROM costs WHERE at >= date_trunc('month', now(), $1)
    """
    (budget,) = await fetch_all(work.db, SchoolBudget, query, await time_zone(work))
    return budget


def warning_between(before: Budget, after: Budget) -> NotificationRequested | None:
    limit = after.monthly_dollars or 0
    for share in _WARNED_AT:
        if before.spent_dollars < share * limit <= after.spent_dollars:
            return NotificationRequested(
                kind=NotificationKind.BUDGET,
                link="/v1/spending",
                role=Role.ADMIN,
                title=f"{share:.0%} of this month's budget is spent",
                body=f"Paid calls have cost ${after.spent_dollars:,.2f} of ${limit:,.2f}. "
                "Once all is spent, reading and drafting wait until the budget is raised.",
            )
    return None


async def publish_budget(work: Work) -> None:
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
    limited = await fetch_all(work.db, BudgetChanged, query, await time_zone(work))
    unlimited = [BudgetChanged(institution=work.institution, version=0)]
    await publish_changed(work, BudgetChanged, limited or unlimited)

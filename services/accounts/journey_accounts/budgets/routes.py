from journey_accounts.budgets import store
from journey_accounts.budgets.schemas import NewBudget, SchoolBudget, Spending
from journey_accounts.budgets.warnings import warning_after_new_limit
from journey_accounts.institutions import store as institutions
from journey_accounts.rules import ADMIN
from journey_runtime.http import ConditionalContext, Context, Routes

routes = Routes("audit and spending")


@routes.get("/v1/spending", ADMIN)
async def list_spending(ctx: Context) -> list[Spending]:
    """Paid calls by month, in the school's time zone, and by model."""
    async with ctx.work() as work:
        return await store.spending(work, (await institutions.school(work)).zone_name)


@routes.get("/v1/budget", ADMIN)
async def get_budget(ctx: Context) -> SchoolBudget:
    async with ctx.work() as work:
        return await store.budget_of(work, (await institutions.school(work)).zone_name)


@routes.put("/v1/budget", ADMIN)
async def set_budget(body: NewBudget, ctx: ConditionalContext) -> SchoolBudget:
    """Once it is spent, paid work waits for the next month or for a higher budget."""
    detail = "no limit" if body.monthly_dollars is None else f"${body.monthly_dollars:,.2f}"
    async with ctx.work() as work:
        await work.lock("budget")
        zone = (await institutions.school(work)).zone_name
        before = await store.budget_of(work, zone)
        ctx.require_unchanged(before.etag)
        await store.set_limit(work, body.monthly_dollars)
        await store.publish_budget(work, zone)
        work.audit("budget.set", work.institution, detail=detail)
        after = await store.budget_of(work, zone)
        if warning := warning_after_new_limit(before, after):
            work.publish(warning)
        return after

from journey_accounts.budgets import store
from journey_accounts.budgets.schemas import SchoolBudget
from journey_accounts.institutions import store as institutions
from journey_contracts.common_events import CostIncurred, NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_runtime import Work

_WARNED_AT = (1, 0.8)


async def on_cost_incurred(cost: CostIncurred, work: Work) -> None:
    await work.lock("budget")
    zone = (await institutions.school(work)).zone_name
    before = await store.budget_of(work, zone)
    await store.add_cost(work, cost)
    if before.monthly_dollars is not None:
        await store.publish_budget(work, zone)
        if warning := _warning_between(before, await store.budget_of(work, zone)):
            work.publish(warning)


def _warning_between(before: SchoolBudget, after: SchoolBudget) -> NotificationRequested | None:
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

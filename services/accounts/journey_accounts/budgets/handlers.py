from journey_accounts.budgets import store
from journey_accounts.budgets.warnings import warning_after_cost
from journey_accounts.institutions import store as institutions
from journey_contracts.common_events import CostIncurred
from journey_runtime import Work


async def on_cost_incurred(cost: CostIncurred, work: Work) -> None:
    await work.lock("budget")
    zone = (await institutions.school(work)).zone_name
    before = await store.budget_of(work, zone)
    await store.add_cost(work, cost)
    if before.monthly_dollars is not None:
        await store.publish_budget(work, zone)
        if warning := warning_after_cost(before, await store.budget_of(work, zone)):
            work.publish(warning)

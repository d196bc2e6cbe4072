from journey_accounts.ledger import store
from journey_accounts.ledger.spending import budget_of, publish_budget, warning_between
from journey_contracts.common_events import ActionAudited, CostIncurred
from journey_runtime import Work


async def on_actions_audited(actions: list[ActionAudited], work: Work) -> None:
    await store.add_entries(work, actions)


async def on_cost_incurred(cost: CostIncurred, work: Work) -> None:
    await work.lock("budget")
    before = await budget_of(work)
    await work.db.execute(
        """
        INSERT INTO costs (at, service, model, subject, input_tokens, output_tokens, dollars)
        VALUES ($1, $2, $3, $4, $5, $6, $7)
        """,
        work.delivery_of(cost).happened_at,
        cost.service,
        cost.model,
        cost.subject and cost.subject.id,
        cost.input_tokens,
        cost.output_tokens,
        cost.dollars,
    )
    await publish_budget(work)
    if warning := warning_between(before, await budget_of(work)):
        work.publish(warning)

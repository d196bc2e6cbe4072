"""Holds back paid work while a school's budget for the month is spent."""

from journey_contracts.common_events import Budget, CostIncurred
from journey_runtime import JobRun, Unavailable, Work
from journey_runtime.observability.telemetry import current_telemetry


def record_cost(work: Work, cost: CostIncurred) -> None:
    work.publish(cost)
    if telemetry := current_telemetry.get(None):
        telemetry.metrics.count_cost(cost)


async def require_budget(run: JobRun) -> None:
    """Call it before each paid call. The job waits, and its subject's status says why."""
    budget = await run.runtime.client.ask(run.institution, "accounts", "/internal/budget", Budget)
    if budget.is_spent:
        cause = "the school's budget for this month is spent, and an admin can raise it"
        raise Unavailable(cause)

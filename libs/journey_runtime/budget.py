"""Holds back paid work while a school's budget for the month is spent."""

from journey_contracts.reports import Budget
from journey_runtime.failures import Unavailable
from journey_runtime.jobs import JobRun


async def require_budget(run: JobRun) -> None:
    """Call it before each paid call. The job waits, and its subject's status says why."""
    budget = await run.runtime.peers.ask(run.institution, "accounts", "/internal/budget", Budget)
    if budget.is_spent:
        cause = "the school's budget for this month is spent, and an admin can raise it"
        raise Unavailable(cause)

"""What the admins are told as a month's budget runs out."""

from journey_accounts.budgets.schemas import SchoolBudget
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.roles import Role

_WARNED_AT = (1, 0.8)


def warning_after_cost(before: SchoolBudget, after: SchoolBudget) -> NotificationRequested | None:
    limit = after.monthly_dollars or 0
    for share in _WARNED_AT:
        if before.spent_dollars < share * limit <= after.spent_dollars:
            return _to_admins(
                f"{share:.0%} of this month's budget is spent",
                f"Paid calls have cost ${after.spent_dollars:,.2f} of ${limit:,.2f}. "
                "Once all is spent, reading and drafting wait until the budget is raised.",
            )
    return None


def warning_after_new_limit(
    before: SchoolBudget, after: SchoolBudget
) -> NotificationRequested | None:
    """Such a limit stops all paid calls, so no cost will come to set off the usual warning."""
    limit = after.monthly_dollars
    if limit is None or limit == before.monthly_dollars or after.spent_dollars < limit:
        return None
    return _to_admins(
        "Nothing is left of this month's budget",
        f"The budget was set to ${limit:,.2f}, and paid calls have cost "
        f"${after.spent_dollars:,.2f} this month. "
        "Paid reading and drafting wait until the budget is raised.",
    )


def _to_admins(title: str, body: str) -> NotificationRequested:
    return NotificationRequested(
        kind=NotificationKind.BUDGET, link="/v1/spending", role=Role.ADMIN, title=title, body=body
    )

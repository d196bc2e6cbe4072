from datetime import date, datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN

routes = Routes("audit and spending")


class AuditEntry(Model):
    id: UUID
    at: datetime
    actor: str
    action: str
    target: UUID
    course: UUID | None
    detail: str | None


class Spending(Model):
    month: date
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    """At the configured prices. Null for a model that has none."""


@routes.get("/v1/audit", ADMIN)
async def list_audit_log(call: Call, window: Paging) -> Page[AuditEntry]:
    """Decisions and changes of rights, newest first."""
    query = """
        SELECT * FROM audit_log
        WHERE $1::uuid IS NULL OR (at, id) < (SELECT at, id FROM audit_log WHERE id = $1)
        ORDER BY at DESC, id DESC LIMIT $2
    """
    async with call.work() as work:
        return window.page(await fetch_all(work.db, AuditEntry, query, window.after, window.limit))


@routes.get("/v1/spending", ADMIN)
async def list_spending(call: Call) -> list[Spending]:
    """Paid calls by month, in UTC, and by model."""
    query = """
        SELECT date_trunc('month', at AT TIME ZONE 'UTC')::date AS month, model, count(*) AS calls,
               sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
               sum(dollars) AS dollars
        FROM costs GROUP BY month, model ORDER BY month DESC, model
    """
    async with call.work() as work:
        return await fetch_all(work.db, Spending, query)

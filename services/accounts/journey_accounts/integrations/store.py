from collections.abc import Sequence
from uuid import UUID

from journey_accounts.integrations.schemas import EventResult, Registered, Scope
from journey_contracts.base import Model
from journey_contracts.external import OutsideEventAnswered
from journey_runtime import Work, found
from journey_runtime.http import Window
from journey_runtime.postgres import Connection, WhereClause, fetch_all, fetch_one


class KeyHolder(Model):
    institution: UUID
    integration: UUID
    scopes: tuple[Scope, ...]


_REGISTERED = """
    SELECT *, ARRAY(SELECT unnest(scopes) FROM api_keys WHERE integration = id) AS scopes,
           left(md5(coalesce((SELECT digest FROM api_keys WHERE integration = id), '')), 20) AS etag
    FROM integrations
"""


async def add(work: Work, integration: UUID, name: str) -> None:
    await work.db.execute("INSERT INTO integrations (id, name) VALUES ($1, $2)", integration, name)


async def require_integration(work: Work, integration: UUID) -> Registered:
    query = f"{_REGISTERED} WHERE id = $1"
    return found(await fetch_one(work.db, Registered, query, integration), "integration")


async def integrations(work: Work, window: Window) -> list[Registered]:
    where = WhereClause()
    order = window.rising("created_at", "integrations", where)
    query = f"{_REGISTERED} WHERE {where} {order}"
    return await fetch_all(work.db, Registered, query, *where.values)


async def replace_key(
    work: Work, integration: UUID, digest: str | None, scopes: Sequence[Scope]
) -> None:
    await work.db.execute("DELETE FROM api_keys WHERE integration = $1", integration)
    if digest is not None:
        query = "INSERT INTO api_keys (digest, integration, scopes) VALUES ($1, $2, $3)"
        await work.db.execute(query, digest, integration, sorted(set(scopes)))


async def key_holder(db: Connection, digest: str) -> KeyHolder | None:
    return await fetch_one(db, KeyHolder, "SELECT * FROM api_keys WHERE digest = $1", digest)


async def add_results(work: Work, results: list[OutsideEventAnswered]) -> None:
    query = """
        INSERT INTO event_results (integration, event_source, event_id, accepted, reason, document)
        SELECT integration, event_source, event_id, accepted, reason, document
        FROM jsonb_populate_recordset(NULL::event_results, $1)
    """
    await work.db.execute(query, results)


async def results(
    work: Work, integration: UUID, event_id: str | None, window: Window
) -> list[EventResult]:
    where = WhereClause(integration)
    where.add("event_id = ?", event_id)
    order = window.falling("answered_at", "event_results", where)
    query = f"SELECT * FROM event_results WHERE integration = $1 AND {where} {order}"
    return await fetch_all(work.db, EventResult, query, *where.values)

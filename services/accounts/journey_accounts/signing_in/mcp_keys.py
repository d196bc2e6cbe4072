"""Keys for MCP clients, which can't renew a five-minute token. They open nothing but /mcp."""

from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from pydantic import Field, SecretStr

from journey_accounts import credentials
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawal import Withdrawal, Withdrawn
from journey_accounts.rules import MEMBER
from journey_accounts.signing_in.sessions import Token, token_of_person
from journey_accounts.signing_in.store import Holder
from journey_contracts.base import Model, Name
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import MCP_KEY
from journey_runtime import Problem, found
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import ANYONE, Context, Routes
from journey_runtime.postgres import fetch_all, fetch_one

routes = Routes("sign-in")

_MOST_KEYS = 20


class NewMcpKey(Model):
    name: Name
    """Such as the program that will hold it."""
    days: int = Field(default=90, ge=1, le=365)


class McpKey(Model):
    id: UUID
    name: str
    expires_at: datetime


class IssuedMcpKey(McpKey):
    key: str
    """It is shown this once."""


class KeyShown(Model):
    key: SecretStr


@routes.post("/v1/me/mcp-keys", MEMBER, status=201)
async def issue_mcp_key(body: NewMcpKey, ctx: Context) -> IssuedMcpKey:
    """It acts with your rights as they are at each call, and ends when your password changes."""
    ends, me = datetime.now(UTC) + timedelta(days=body.days), UUID(ctx.caller.sub)
    made = IssuedMcpKey(
        id=uuid4(), name=body.name, expires_at=ends, key=credentials.new_secret(MCP_KEY)
    )
    async with ctx.work() as work:
        await work.lock(f"mcp keys/{me}")
        await work.db.execute("DELETE FROM mcp_keys WHERE person = $1 AND expires_at < now()", me)
        held = await work.db.fetchval("SELECT count(*) FROM mcp_keys WHERE person = $1", me)
        if held >= _MOST_KEYS:
            raise Problem(409, "too-many", f"You have {_MOST_KEYS} keys. Revoke one first.")
        await work.db.execute(
            """
            INSERT INTO mcp_keys (digest, id, person, name, expires_at) VALUES ($1, $2, $3, $4, $5)
            """,
            *(credentials.digest(made.key), made.id, me, made.name, ends),
        )
        work.publish(ActionAudited(action="mcp_key.issued", target=made.id, detail=made.name))
    return made


@routes.get("/v1/me/mcp-keys", MEMBER)
async def list_mcp_keys(ctx: Context) -> list[McpKey]:
    query = "SELECT * FROM mcp_keys WHERE person = $1 AND expires_at > now() ORDER BY expires_at"
    async with ctx.work() as work:
        return await fetch_all(work.db, McpKey, query, UUID(ctx.caller.sub))


@routes.delete("/v1/me/mcp-keys/{mcp_key}", MEMBER, status=204)
async def revoke_mcp_key(mcp_key: UUID, ctx: Context) -> None:
    query = "DELETE FROM mcp_keys WHERE id = $1 AND person = $2 RETURNING name"
    async with ctx.work() as work:
        name = found(await work.db.fetchval(query, mcp_key, UUID(ctx.caller.sub)), "key")
        await journal.record(work, [Withdrawal(what=Withdrawn.MCP_KEY, target=mcp_key)])
        work.publish(ActionAudited(action="mcp_key.revoked", target=mcp_key, detail=name))


@routes.post("/internal/tokens/mcp", ANYONE, public=False)
async def trade_mcp_key(body: KeyShown, ctx: Context) -> Token:
    """The gateway keeps the token to itself."""
    query = "SELECT * FROM mcp_keys WHERE digest = $1 AND expires_at > now()"
    digest = credentials.digest(body.key.get_secret_value())
    async with ctx.runtime.database.connection() as db:
        holder = await fetch_one(db, Holder, query, digest)
    if holder is None:
        raise unauthorized("The key is unknown or has ended. Make one at POST /v1/me/mcp-keys.")
    async with ctx.runtime.work(holder.institution) as work:
        return await token_of_person(work, holder, digest)

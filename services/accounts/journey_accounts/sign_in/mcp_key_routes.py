"""Keys for MCP clients, which can't renew a five-minute token. They open nothing but /mcp."""

from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from journey_accounts import credentials
from journey_accounts.deps import Deps
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_accounts.rules import MEMBER
from journey_accounts.sign_in import store
from journey_accounts.sign_in.schemas import IssuedMcpKey, McpKey, McpKeySignIn, NewMcpKey, Token
from journey_accounts.sign_in.sessions import trade_for_token
from journey_contracts.roles import MCP_KEY
from journey_runtime import Problem, found
from journey_runtime.http import ANYONE, Context, Routes

routes = Routes("sign-in")
_MOST_KEYS = 20


@routes.post("/v1/me/mcp-keys", MEMBER, status=201)
async def issue_mcp_key(body: NewMcpKey, ctx: Context) -> IssuedMcpKey:
    """It acts with your rights as they are at each call, and ends when your password changes."""
    me = UUID(ctx.caller.sub)
    ends = datetime.now(UTC) + timedelta(days=body.days)
    secret = credentials.new_secret(MCP_KEY)
    issued = IssuedMcpKey(id=uuid4(), name=body.name, expires_at=ends, key=secret)
    async with ctx.work() as work:
        await work.lock(f"mcp keys/{me}")
        if len(await store.mcp_keys_of(work, me)) >= _MOST_KEYS:
            raise Problem(409, "too-many", f"You have {_MOST_KEYS} keys. Revoke one first.")
        await store.add_mcp_key(work, me, issued, credentials.digest(secret))
        work.audit("mcp_key.issued", issued.id, detail=issued.name)
    return issued


@routes.get("/v1/me/mcp-keys", MEMBER)
async def list_mcp_keys(ctx: Context) -> list[McpKey]:
    async with ctx.work() as work:
        return await store.mcp_keys_of(work, UUID(ctx.caller.sub))


@routes.delete("/v1/me/mcp-keys/{mcp_key}", MEMBER, status=204)
async def revoke_mcp_key(mcp_key: UUID, ctx: Context) -> None:
    async with ctx.work() as work:
        name = found(await store.drop_mcp_key(work, mcp_key, UUID(ctx.caller.sub)), "key")
        await journal.record(work, [Withdrawal(what=Withdrawn.MCP_KEY, target=mcp_key)])
        work.audit("mcp_key.revoked", mcp_key, detail=name)


@routes.post("/internal/tokens/mcp", ANYONE, public=False)
async def trade_mcp_key(body: McpKeySignIn, ctx: Context[Deps]) -> Token:
    """The gateway keeps the token to itself."""
    refusal = "The key is unknown or has ended. Make one at POST /v1/me/mcp-keys."
    return await trade_for_token(ctx.runtime, "mcp_keys", body.key, refusal)

"""/mcp: admits the caller, and hands the request to the official SDK."""

import asyncio
from importlib import import_module

from fastapi import Response
from starlette.types import Receive, Scope, Send

from journey_contracts.roles import MCP_KEY
from journey_gateway.deps import Deps
from journey_runtime import forbidden
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import ANYONE, MEMBER, Context, RequestContext, Routes
from journey_runtime.http.context import bearer_token

routes = Routes("gateway")

_TOOLS = "journey_gateway.mcp_tools"


class _SdkResponse(Response):
    def __init__(self, ctx: RequestContext[Deps], token: str) -> None:
        super().__init__()
        self._ctx = ctx
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes a second to import, so that waits for its first use, and stays off the loop.
        tools = await asyncio.to_thread(import_module, _TOOLS)
        await tools.answer(self._ctx, self._token, scope, receive, send)


@routes.route("GET POST DELETE", "/mcp", ANYONE, largest_body=None, public=False, json=False)
async def serve_mcp(ctx: Context[Deps]) -> Response:
    token = await _token(ctx)
    caller = await ctx.runtime.tokens.caller(token)
    if not MEMBER.allows(caller):
        raise forbidden(f"This is for {MEMBER.name}, and you are {caller.role}.")
    ctx.request.state.caller = caller
    return _SdkResponse(ctx, token)


async def _token(ctx: RequestContext) -> str:
    given = bearer_token(ctx.request)
    if given is None:
        raise unauthorized("Send a token, or a key from POST /v1/me/mcp-keys, as the bearer.")
    if not given.startswith(f"{MCP_KEY}_"):
        return given
    send = ctx.runtime.client.send
    traded = await send("accounts", "POST", "/internal/tokens/mcp", json={"key": given})
    return str(traded.json()["access_token"])

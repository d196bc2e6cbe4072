"""What a route gets from the runtime: the caller, and work within the caller's institution."""

import hashlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Annotated, TypeVar, get_type_hints
from uuid import UUID, uuid4

from fastapi import Depends, Header, Request
from pydantic import BaseModel
from pydantic_core import to_json

from journey_contracts.base import Model, derived_id
from journey_contracts.calls.endpoint import Endpoint
from journey_runtime.auth.tokens import Caller
from journey_runtime.context import ServiceContext
from journey_runtime.failures.problems import Problem
from journey_runtime.http.reply_store import find_reply, save_reply
from journey_runtime.work import Deps, Work

T = TypeVar("T")
Body = TypeVar("Body", bound=Model)
Reply = TypeVar("Reply", bound=BaseModel)


def bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.strip() else None


def client_address(request: Request, proxies: int = 1) -> str:
    """As the outermost of that many proxies has named it. A client can write those before."""
    hops = ",".join(request.headers.getlist("x-forwarded-for")).split(",")
    named = hops[-proxies].strip() if 0 < proxies <= len(hops) else ""
    return named or (request.client.host if request.client else "")


class RequestContext(ServiceContext[Deps]):
    def __init__(self, request: Request, idempotency_key: str | None = None) -> None:
        self.request = request
        self.runtime = request.app.state.runtime
        self._idempotency_key = idempotency_key

    @property
    def caller(self) -> Caller:
        caller: Caller = self.request.state.caller
        return caller

    @property
    def institution(self) -> UUID:
        return self.caller.institution

    @property
    def actor(self) -> str:
        return self.caller.sub

    @asynccontextmanager
    async def work(self) -> AsyncIterator[Work[Deps]]:
        async with super().work() as work:
            yield work
        if work.awaited_topics:
            await self.runtime.database.wait_until_relayed(work.awaited_topics)

    async def call_as_user(self, endpoint: Endpoint[Body, T], request: Body) -> T:
        """Asks another service with the caller's own token and Idempotency-Key. Hold no work."""
        token = bearer_token(self.request)
        client = self.runtime.client
        return await client.call_with_token(token, endpoint, request, self._idempotency_key)

    def new_id(self) -> UUID:
        """Random, or the same each time for the same caller and Idempotency-Key."""
        key = self._idempotency_key
        return uuid4() if key is None else derived_id(self.caller.institution, self.caller.sub, key)

    async def idempotent(
        self, request: object, create: Callable[[Work[Deps]], Awaitable[Reply]]
    ) -> Reply:
        """Runs `create` once per Idempotency-Key. Its reply commits with its effect."""
        key = self._idempotency_key
        async with self.work() as work:
            if key is None:
                return await create(work)
            request_hash = hashlib.sha256(to_json([self.request.url.path, request])).hexdigest()
            earlier = await find_reply(work, key)
            if earlier is None:
                reply = await create(work)
                await save_reply(work, key, request_hash, reply.model_dump_json())
                return reply
            if earlier.request_hash != request_hash:
                detail = "This Idempotency-Key was used for a different request. Send a new key."
                raise Problem(422, "idempotency-key-reused", detail)
            kind: type[Reply] = get_type_hints(create)["return"]
            return kind.model_validate_json(earlier.reply)


async def _context(request: Request) -> RequestContext:
    return RequestContext(request)


async def _idempotent_context(
    request: Request,
    idempotency_key: Annotated[
        str | None,
        Header(
            pattern=r"^[ -~]{1,255}$",
            description="Send the same key again to get the first reply and no second effect.",
        ),
    ] = None,
) -> RequestContext:
    return RequestContext(request, idempotency_key)


Context = Annotated[RequestContext[Deps], Depends(_context)]
# For a POST that creates something through `idempotent`.
IdempotentContext = Annotated[RequestContext[Deps], Depends(_idempotent_context)]

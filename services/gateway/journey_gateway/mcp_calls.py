"""A tool reaches only the public API, with its caller's own token."""

from contextvars import ContextVar
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from journey_runtime import Runtime
from journey_runtime.auth.tokens import Caller


class Acting(NamedTuple):
    runtime: Runtime
    caller: Caller
    token: str

    async def ask(self, path: str, body: dict[str, Any] | None, query: dict[str, Any]) -> Any:
        """A body makes a POST."""
        method = "GET" if body is None else "POST"
        service = (await self.runtime.deps.routing.route_for(method, path)).service
        options = {"params": _given(query), "json": body and _given(body)}
        return (await self.runtime.client.send(service, method, path, self.token, **options)).json()


acting: ContextVar[Acting] = ContextVar("acting")


def _given(values: dict[str, Any]) -> Any:
    return to_jsonable_python({name: value for name, value in values.items() if value is not None})

"""The public API, in the visitor's name."""

from collections.abc import AsyncIterator, Awaitable
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from journey_runtime import Problem, Unavailable
from journey_runtime.client import ServiceClient
from journey_web.session import Session

Json = dict[str, Any]
T = TypeVar("T")

_LARGEST_PAGE = 500


class Api:
    def __init__(self, peers: ServiceClient, session: Session) -> None:
        self._peers, self._session = peers, session
        self.outages: list[str] = []

    async def get(self, path: str, /, **query: object) -> Any:
        given = to_jsonable_python({name: it for name, it in query.items() if it is not None})
        token = self._session.token
        try:
            reply = await self._peers.send("gateway", "GET", path, token, params=given)
        except Problem as problem:
            if problem.status == 401 and self._session.is_unchecked:
                raise self._session.unrenewed(path) from problem
            raise
        return reply.json()

    async def first(self, path: str, limit: int, /, **query: object) -> list[Json]:
        return list((await self.get(path, **query, limit=limit))["items"])

    async def pages(self, path: str, /, **query: object) -> AsyncIterator[list[Json]]:
        cursor = None
        while True:
            page = await self.get(path, **query, limit=_LARGEST_PAGE, cursor=cursor)
            yield page["items"]
            if (cursor := page["next"]) is None:
                return

    async def all(self, path: str, /, **query: object) -> list[Json]:
        return [row async for page in self.pages(path, **query) for row in page]

    async def names(self, path: str, field: str = "name", /, **query: object) -> dict[str, str]:
        return {row["id"]: row[field] for row in await self.all(path, **query)}

    async def staff_names(self) -> dict[str, str]:
        return dict(await self.get("/v1/staff-names"))

    async def course_codes(self) -> dict[str, str]:
        return await self.names("/v1/courses", "code")

    async def if_there(self, asking: Awaitable[T]) -> T | None:
        """For a part that a page can do without. The page tells of an outage."""
        try:
            return await asking
        except Unavailable as outage:
            self.outages.append(str(outage))
        except Problem as problem:
            if problem.status != 404:
                raise
        return None

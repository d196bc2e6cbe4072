"""The public API, in the visitor's name."""

from collections.abc import AsyncIterator, Awaitable, Iterable
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from journey_runtime import Problem, Unavailable
from journey_runtime.client import ServiceClient
from journey_web.session import BrowserSession

Json = dict[str, Any]
T = TypeVar("T")

_LARGEST_PAGE = 500


class UnavailableNames(dict[str, str]):
    """Stands for names that can't be fetched, so that no page takes their owners for gone."""

    def __missing__(self, key: str) -> str:
        return "(name unavailable)"

    def get(self, key: str | None, default: Any = None) -> Any:
        return default if key is None else self[key]


def _unplaced(course: Json) -> Json:
    """Only the curriculum service knows a course's place in the school."""
    return course | {"block": None, "term": None}


def _stand_in_course(course: object) -> Json:
    name = f"Course {str(course)[:4]}"
    return _unplaced({"id": str(course), "code": name, "title": name})


class PublicApi:
    def __init__(self, client: ServiceClient, session: BrowserSession) -> None:
        self._client = client
        self._session = session
        self.outages: list[str] = []

    async def get(self, path: str, /, **query: object) -> Any:
        given = {name: value for name, value in query.items() if value is not None}
        params = to_jsonable_python(given)
        token = self._session.token
        try:
            reply = await self._client.send("gateway", "GET", path, token, params=params)
        except Problem as problem:
            if problem.status == 401 and self._session.is_unchecked:
                raise self._session.unrenewed(path) from problem
            raise
        return reply.json()

    async def find(self, path: str, /, **query: object) -> Any:
        """None if it is missing, or its service is down."""
        return await self.optional(self.get(path, **query))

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
        return await self.or_unavailable(self.get("/v1/staff-names"))

    async def instructor_names(self) -> dict[str, str]:
        async def names() -> dict[str, str]:
            return {person["id"]: person["name"] for person in await self.get("/v1/instructors")}

        return await self.or_unavailable(names())

    async def course_codes(self) -> dict[str, str]:
        if (codes := await self.unless_down(self.names("/v1/courses", "code"), None)) is not None:
            return codes
        copies: list[Json] = await self.unless_down(self.get("/v1/course-terms"), [])
        return UnavailableNames({course["id"]: course["code"] for course in copies})

    async def course(self, course: object) -> Json:
        """For the heading of a page that works while the curriculum service is down."""
        path = f"/v1/courses/{course}"
        if details := await self.unless_down(self.get(path), None):
            return dict(details)
        copy = await self.unless_down(self.get(f"{path}/terms"), None)
        return _unplaced(copy) if copy else _stand_in_course(course)

    async def courses(self, in_token: Iterable[object]) -> list[Json]:
        """While the curriculum service is down, the accounts service's copies.

        While both are down, those that the visitor's token names, if it names any.
        """
        if (courses := await self.unless_down(self.all("/v1/courses"), None)) is not None:
            return courses
        copies = self.get("/v1/course-terms")
        stand_ins = [_stand_in_course(course) for course in in_token]
        known = await (self.unless_down(copies, stand_ins) if stand_ins else copies)
        return [_unplaced(course) for course in known]

    async def or_unavailable(self, names: Awaitable[dict[str, str]]) -> dict[str, str]:
        return await self.unless_down(names, UnavailableNames())

    async def unless_down(self, request: Awaitable[T], fallback: T) -> T:
        """The page then tells of the outage."""
        try:
            return await request
        except Unavailable as outage:
            self.outages.append(str(outage))
            return fallback

    async def optional(self, request: Awaitable[T]) -> T | None:
        """For a part that a page can do without, whether it is missing or its service is down."""
        try:
            return await self.unless_down(request, None)
        except Problem as problem:
            if problem.status != 404:
                raise
            return None

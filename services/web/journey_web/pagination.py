"""One page of a list, with its search and the way to the pages beside it."""

import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from journey_web.api import Json
from journey_web.page_request import PageRequest

_SIZE = 25
# The cursors of the pages before are in the address, which must stay short.
_LONGEST_TRAIL = 40
_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")


@dataclass(frozen=True)
class ListPage:
    rows: Sequence[Json]
    path: str
    query: dict[str, str]
    """The page's query, without the place in this list."""
    search_name: str
    previous: str | None
    next: str | None
    total: int | None = None
    reply: Json | None = None
    """The API's whole page, for one that says more than its rows."""

    @property
    def search(self) -> str:
        return self.query.get(self.search_name, "")


class Paginator:
    """`name` tells apart the lists of one page."""

    def __init__(self, ctx: PageRequest, name: str = "", size: int = _SIZE) -> None:
        self._ctx = ctx
        self._size = size
        self._search_name = f"{name}q"
        self._place_name = f"{name}page"
        self.search = ctx.param(self._search_name)
        self._place = ctx.param(self._place_name) or ""

    async def searched_by_api(self, path: str, /, **query: object) -> ListPage:
        return await self._by_cursor(path, q=self.search, **query)

    async def paged(
        self, path: str, also: Callable[[Json], object] = lambda row: "", /, **query: object
    ) -> ListPage:
        """For a route with no search of its own. `also` gives more words to find a row by."""
        if not self.search:
            return await self._by_cursor(path, **query)
        found: list[Json] = []
        async for page in self._ctx.api.pages(path, **query):
            found += (row for row in page if self._matches([row, also(row)]))
            if len(found) > self._number * self._size:
                break
        return self._by_number(found, None)

    async def whole(self, path: str, /, **query: object) -> ListPage:
        """For a route that gives its whole list at once."""
        return self.of(await self._ctx.api.get(path, **query))

    async def fetched(self, asking: Awaitable[Iterable[Json]]) -> ListPage:
        return self.of(await asking)

    def of(self, rows: Iterable[Json]) -> ListPage:
        found = [row for row in rows if self._matches(row)]
        return self._by_number(found, len(found))

    @property
    def _number(self) -> int:
        return max(1, int(self._place)) if re.fullmatch("[0-9]{1,6}", self._place) else 1

    def _matches(self, row: object) -> bool:
        if not self.search:
            return True
        text = " ".join(_texts_in(row)).casefold().replace("_", " ")
        return all(word in text for word in self.search.casefold().replace("_", " ").split())

    def _by_number(self, found: Sequence[Json], total: int | None) -> ListPage:
        number = min(self._number, max(1, -(-len(found) // self._size)))
        end = number * self._size
        before = str(number - 1) if number > 1 else None
        after = str(number + 1) if len(found) > end else None
        return self._listing(found[end - self._size : end], before, after, total)

    async def _by_cursor(self, path: str, /, **query: object) -> ListPage:
        trail = _ID.findall(self._place)
        cursor = trail[-1] if trail else None
        page = await self._ctx.api.get(path, **query, limit=self._size, cursor=cursor)
        before = ".".join(trail[:-1]) if trail else None
        after = page["next"] and ".".join([*trail, page["next"]][-_LONGEST_TRAIL:])
        return replace(self._listing(page["items"], before, after, None), reply=page)

    def _listing(
        self, rows: Sequence[Json], before: str | None, after: str | None, total: int | None
    ) -> ListPage:
        request = self._ctx.request
        query = {
            name: value for name, value in request.query_params.items() if name != self._place_name
        }
        path = request.url.path
        previous, following = (
            None if place is None else f"{path}?{urlencode(query | {self._place_name: place})}"
            for place in (before, after)
        )
        return ListPage(rows, path, query, self._search_name, previous, following, total)


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(part)
    elif isinstance(value, str) and not _ID.search(value):
        yield value

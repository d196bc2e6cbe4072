"""Cursor pagination. A cursor is the id of the last row of the page before."""

from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, Protocol, TypeVar
from uuid import UUID

from fastapi import Depends, Query
from pydantic import BaseModel, Field

from journey_runtime.failures.problems import not_found
from journey_runtime.postgres.where import WhereClause


class _Identified(Protocol):
    @property
    def id(self) -> UUID: ...


T = TypeVar("T")
Row = TypeVar("Row", bound=_Identified)


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: UUID | None = Field(
        description="Pass it as `cursor` for the next page. Null on the last."
    )


@dataclass(frozen=True)
class Window:
    after: UUID | None
    size: int

    @property
    def limit(self) -> int:
        """For SQL: one row more than is shown, to learn whether there is a next page."""
        return self.size + 1

    def rising(self, key: str, table: str, where: WhereClause) -> str:
        """Adds the cursor to `where`, and gives the ORDER BY and LIMIT that go with it."""
        where.add(f"({key}, id) > (SELECT {key}, id FROM {table} WHERE id = ?)", self.after)
        return f"ORDER BY {key}, id LIMIT {self.limit:d}"

    def falling(self, key: str, table: str, where: WhereClause) -> str:
        where.add(f"({key}, id) < (SELECT {key}, id FROM {table} WHERE id = ?)", self.after)
        return f"ORDER BY {key} DESC, id DESC LIMIT {self.limit:d}"

    def page(self, rows: Sequence[Row]) -> "Page[Row]":
        shown = list(rows[: self.size])
        return Page(items=shown, next=shown[-1].id if len(rows) > self.size else None)

    def page_of(self, everything: Sequence[Row]) -> "Page[Row]":
        start = self.start_among([str(row.id) for row in everything])
        return self.page(everything[start : start + self.limit])

    async def page_from(self, everything: AsyncIterable[Row]) -> "Page[Row]":
        """Takes no more of them than the page needs."""
        rows: list[Row] = []
        has_begun = self.after is None
        async for row in everything:
            if has_begun:
                rows.append(row)
                if len(rows) == self.limit:
                    break
            has_begun = has_begun or row.id == self.after
        if not has_begun:
            raise not_found("cursor")
        return self.page(rows)

    def start_among(self, ids: Sequence[str]) -> int:
        """For a list that is held in memory."""
        if self.after is not None and str(self.after) not in ids:
            raise not_found("cursor")
        return 0 if self.after is None else ids.index(str(self.after)) + 1


async def _window(
    cursor: UUID | None = None, limit: Annotated[int, Query(ge=1, le=500)] = 50
) -> Window:
    return Window(cursor, limit)


Paging = Annotated[Window, Depends(_window)]

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import TypeVar

from fastapi import Response

from journey_runtime.http import ANYONE, Routes, Rule
from journey_web.page_request import PageRequest

PageHandler = TypeVar("PageHandler", bound=Callable[..., Awaitable[Response]])


class Pages:
    """A page's rule only spares a visitor a page of refusals. The API decides what they see."""

    def __init__(self) -> None:
        self.routes = Routes("pages")
        self.get = partial(self._add, "GET", True)
        self.post = partial(self._add, "POST", True)
        # A part of a page, which a script fetches.
        self.fragment = partial(self._add, "GET", False)

    def _add(
        self, method: str, framed: bool, path: str, rule: Rule
    ) -> Callable[[PageHandler], PageHandler]:
        def add(handler: PageHandler) -> PageHandler:
            @wraps(handler)
            async def answer(ctx: PageRequest, **named: object) -> Response:
                return await ctx.answer(rule, framed, partial(handler, ctx=ctx, **named))

            self.routes.route(method, path, ANYONE, public=False, json=False)(answer)
            return handler

        return add

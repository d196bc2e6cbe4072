"""A request for a page: who it is from, what it asks for, and the HTML that answers it."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from journey_contracts.roles import Rights, Role
from journey_contracts.sittings import EXAM_UNDER_WAY
from journey_runtime import Problem, Unavailable, forbidden
from journey_runtime.auth.tokens import Caller
from journey_runtime.failures.problems import NOT_NOW
from journey_runtime.http import ANYONE, Rule
from journey_runtime.http.proxying import target_of
from journey_runtime.observability.telemetry import current_trace_id
from journey_web.api import Json, PublicApi
from journey_web.links import link
from journey_web.rendering.environment import render
from journey_web.rendering.navigation import sidebar_of
from journey_web.session import BrowserSession, SignedOut

log = logging.getLogger(__name__)


_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
        "base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# A page can do without the name and the bell, so an exam still opens while their services hang.
_FRAME_SECONDS = 3


class PageRequest:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.session = BrowserSession(request)
        self.api = PublicApi(request.app.state.runtime.client, self.session)
        self.person: Json | None = None
        self._caller: Caller | None = None
        self._unread: int | None = None

    @property
    def caller(self) -> Caller:
        assert self._caller is not None, "this page is for anyone"
        return self._caller

    def param(self, name: str) -> str | None:
        return self.request.query_params.get(name, "").strip() or None

    def filters(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := self.param(name))}

    async def admit(self, rule: Rule, *, framed: bool = True) -> None:
        self._caller = await self.session.caller()
        if framed and self.caller.role is not Role.SUPER_ADMIN and not self.session.is_unchecked:
            with suppress(TimeoutError):
                async with asyncio.timeout(_FRAME_SECONDS):
                    await asyncio.gather(self._load_person(), self._count_unread())
        if not rule.allows(self.caller):
            raise forbidden("This page is for another role. Your own are in the menu.")

    async def _load_person(self) -> None:
        """A token lags behind a change of role or of courses, and the person should not wait."""
        with suppress(Unavailable):
            with suppress(Problem):
                self.person = await self.api.get("/v1/me")
            rights = Rights(**dict(self.caller))
            if self.person is None or Rights.model_validate(self.person) != rights:
                self._caller = await self.session.renew()

    async def _count_unread(self) -> None:
        with suppress(Unavailable, Problem):
            self._unread = (await self.api.get("/v1/notifications", limit=1))["unread"]

    async def page(self, template: str, status: int = 200, /, **parts: object) -> Response:
        """Parts that are still to be awaited are fetched side by side."""
        waiting = {name: part for name, part in parts.items() if inspect.isawaitable(part)}
        fetched = dict(zip(waiting, await asyncio.gather(*waiting.values()), strict=True))
        caller = self._caller
        url = self.request.url
        frame = {
            "me": caller and caller.model_dump(mode="json"),
            "person": self.person,
            "is_admin": caller is not None and caller.role is Role.ADMIN,
            "sidebar": sidebar_of(caller.role) if caller else [],
            "unread": self._unread,
            "outages": sorted(set(self.api.outages)),
            "csrf_token": self.session.csrf_token,
            "here": url.path,
            "query": dict(self.request.query_params),
        }
        return HTMLResponse(render(template, frame | parts | fetched), status, _PAGE_HEADERS)

    async def answer(
        self, rule: Rule, framed: bool, show: Callable[[], Awaitable[Response]]
    ) -> Response:
        try:
            response = await (show() if rule is ANYONE else self._signed_in(rule, framed, show))
        except Exception as error:
            response = await self.explain(error, framed)
        return self.session.write_to(response)

    async def _signed_in(
        self, rule: Rule, framed: bool, show: Callable[[], Awaitable[Response]]
    ) -> Response:
        await self.admit(rule, framed=framed)
        try:
            return await show()
        except Problem as problem:
            if problem.status != 401 or self.request.method != "GET":
                raise
        # A service has learnt a moment before us that the token was ended.
        self.session.drop_token()
        await self.admit(rule, framed=framed)
        return await show()

    async def exam_under_way(self) -> Json | None:
        exams = await self.api.find("/v1/me/exams") or ()
        return next((exam for exam in exams if exam["status"] == "sitting"), None)

    async def explain(self, error: Exception, framed: bool = True) -> Response:
        if isinstance(error, SignedOut) or (isinstance(error, Problem) and error.status == 401):
            self.session.drop_token()
            is_fetched = self.request.headers.get("sec-fetch-mode", "navigate") != "navigate"
            if not framed or (is_fetched and "x-person" in self.request.headers):
                return Response(status_code=401)
            return redirect("/sign-in", then=target_of(self.request))
        if isinstance(error, Problem) and error.code == EXAM_UNDER_WAY:
            return await self.page("student/closed.html", 409, exam=self.exam_under_way())
        if isinstance(error, Unavailable):
            error = Problem(503, "unavailable", str(error).rstrip(".").join(NOT_NOW))
        if not isinstance(error, Problem):
            log.error("a page failed", exc_info=error)
            error = Problem(500, "internal", "Something failed on our side.")
        problem = error.details(current_trace_id())
        return await self.page("problem.html", error.status, problem=problem)


def redirect(path: str, /, **query: object) -> Response:
    return RedirectResponse(link(path, **query), 303)


async def _page_request(request: Request) -> PageRequest:
    return PageRequest(request)


PageContext = Annotated[PageRequest, Depends(_page_request)]

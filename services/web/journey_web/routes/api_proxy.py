"""/api: a page's scripts reach the public API here, where their cookie becomes a token."""

import re

import httpx2
from fastapi import Request, Response

from journey_runtime import Problem, not_found
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import ANY_PERSON, ANYONE, Routes
from journey_runtime.http.proxying import forward_request, stream_response, target_of
from journey_web.page_request import PageContext, PageRequest
from journey_web.session import SignedOut

routes = Routes("API proxy")

_FORWARDED_HEADERS = {
    *(b"accept", b"content-length", b"content-type", b"idempotency-key"),
    *(b"if-match", b"if-none-match", b"last-event-id"),
}
_PLAIN_PATH = re.compile(r"(/[\w@-][\w@.-]*)+")
# Their replies hold tokens, which no script may see.
_BLOCKED_PATHS = ("/tokens", "/passwords", "/me/password")
_REPLY_TEMPLATES = ("blueprint", "decisions", "import", "invitation", "item-import", "key")
_SANDBOX_HEADERS = {
    "content-security-policy": "default-src 'none'; sandbox",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


@routes.route(
    "GET POST PUT PATCH DELETE", "/api/v1{path:path}", ANYONE, largest_body=None, public=False
)
async def forward_to_api(path: str, ctx: PageContext) -> Response:
    if not _PLAIN_PATH.fullmatch(path) or path.startswith(_BLOCKED_PATHS):
        raise not_found("route")
    if ctx.request.headers.get("sec-fetch-mode") == "navigate" and ctx.request.method == "GET":
        return await ctx.answer(ANY_PERSON, True, lambda: _download(ctx))
    await admit_script(ctx)
    reply = await _send(ctx)
    if reply.status_code == 401:
        ctx.session.drop_token()
    shown_as = ctx.request.headers.get("x-show-as")
    if reply.is_success and shown_as in _REPLY_TEMPLATES:
        await reply.aread()
        page = await ctx.page(
            f"replies/{shown_as}.html", reply=reply.json(), public_url=ctx.session.public_url
        )
        return ctx.session.write_to(page)
    return ctx.session.write_to(_sandboxed(reply))


async def admit_script(ctx: PageRequest) -> None:
    """The tab may be older than the sign-in, and must never act in another person's name."""
    request: Request = ctx.request
    try:
        caller = await ctx.session.caller()
    except SignedOut:
        raise unauthorized("Your sign-in has ended. Sign in again.") from None
    writes = request.method != "GET"
    if writes:
        ctx.session.require_own_page(request.headers.get("x-csrf-token"))
    if request.headers.get("x-person", None if writes else caller.sub) != caller.sub:
        raise unauthorized("Someone else has signed in with this browser. Sign in again.")


async def _send(ctx: PageRequest) -> httpx2.Response:
    request = ctx.request
    headers = [(name, value) for name, value in request.headers.raw if name in _FORWARDED_HEADERS]
    headers.append((b"authorization", f"Bearer {ctx.session.token}".encode()))
    target = target_of(request).removeprefix("/api")
    reply = await forward_request(request, "gateway", target, headers)
    if reply.status_code == 401 and ctx.session.is_unchecked:
        await reply.aclose()
        raise ctx.session.unrenewed(target)
    return reply


async def _download(ctx: PageRequest) -> Response:
    reply = await _send(ctx)
    if not reply.is_error:
        return _sandboxed(reply)
    await reply.aread()
    raise Problem(reply.status_code, "refused", reply.json()["detail"])


def _sandboxed(reply: httpx2.Response) -> Response:
    response = stream_response(reply)
    for name, value in _SANDBOX_HEADERS.items():
        response.headers.setdefault(name, value)
    return response

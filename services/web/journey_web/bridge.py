"""/api: a page's scripts reach the public API here, where their cookie becomes a token."""

import re

import httpx2
from fastapi import Request, Response

from journey_runtime import Problem, not_found
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import ANY_PERSON, ANYONE, Routes
from journey_runtime.http.proxying import forward_request, stream_response, target_of
from journey_web.session import SignedOut
from journey_web.visits import PageVisit, Visit

routes = Routes("bridge")

_SENT_ON = set(b"accept content-length content-type idempotency-key if-match last-event-id".split())
_PLAIN_PATH = re.compile(r"(/[\w@-][\w@.-]*)+")
# Their replies hold tokens, which no script may see.
_WITHHELD = ("/tokens", "/passwords", "/me/password")
_REPLY_TEMPLATES = ("blueprint", "decisions", "import", "invitation", "item-import", "key")
_INERT = {
    "content-security-policy": "default-src 'none'; sandbox",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


@routes.route(
    "GET POST PUT PATCH DELETE", "/api/v1{path:path}", ANYONE, largest_body=None, public=False
)
async def cross(path: str, visit: Visit) -> Response:
    if not _PLAIN_PATH.fullmatch(path) or path.startswith(_WITHHELD):
        raise not_found("route")
    if visit.request.headers.get("sec-fetch-mode") == "navigate" and visit.request.method == "GET":
        return await visit.answer(ANY_PERSON, True, lambda: _download(visit))
    await admit_script(visit)
    reply = await _send(visit)
    if reply.status_code == 401:
        visit.session.drop_token()
    shown_as = visit.request.headers.get("x-show-as")
    if reply.is_success and shown_as in _REPLY_TEMPLATES:
        await reply.aread()
        page = await visit.page(
            f"replies/{shown_as}.html", reply=reply.json(), public_url=visit.session.public_url
        )
        return visit.session.write_to(page)
    return visit.session.write_to(_inert(reply))


async def admit_script(visit: PageVisit) -> None:
    """The tab may be older than the sign-in, and must never act in another person's name."""
    request: Request = visit.request
    try:
        caller = await visit.session.caller()
    except SignedOut:
        raise unauthorized("Your sign-in has ended. Sign in again.") from None
    writes = request.method != "GET"
    if writes:
        visit.session.require_own_page(request.headers.get("x-csrf-token"))
    if request.headers.get("x-person", None if writes else caller.sub) != caller.sub:
        raise unauthorized("Someone else has signed in with this browser. Sign in again.")


async def _send(visit: PageVisit) -> httpx2.Response:
    request = visit.request
    headers = [(name, value) for name, value in request.headers.raw if name in _SENT_ON]
    headers.append((b"authorization", f"Bearer {visit.session.token}".encode()))
    target = target_of(request).removeprefix("/api")
    reply = await forward_request(request, "gateway", target, headers)
    if reply.status_code == 401 and visit.session.is_unchecked:
        await reply.aclose()
        raise visit.session.unrenewed(target)
    return reply


async def _download(visit: PageVisit) -> Response:
    reply = await _send(visit)
    if reply.is_success:
        return _inert(reply)
    await reply.aread()
    raise Problem(reply.status_code, "refused", reply.json()["detail"])


def _inert(reply: httpx2.Response) -> Response:
    response = stream_response(reply)
    for name, value in _INERT.items():
        response.headers.setdefault(name, value)
    return response

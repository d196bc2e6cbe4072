"""Hands a request to its service, which checks the token."""

from fastapi import Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from opentelemetry import trace

from journey_gateway.deps import Deps
from journey_gateway.routing import WEB
from journey_runtime import Unavailable
from journey_runtime.http import ANYONE, Context, Routes
from journey_runtime.http.context import client_address
from journey_runtime.http.proxying import (
    auto_refresh_headers,
    forward_request,
    stream_response,
    target_of,
)
from journey_runtime.http.routes import MAX_JSON_BYTES, capped

routes = Routes("gateway")

_NOT_PAGES = ("/v1/", "/internal/", "/.well-known/")
# The web app passes these on to the API, with the token that is in its cookie.
_BRIDGED = "/api/v1/"
_NO_PAGES = "Journey OS does not answer just now. Keep this page open: it tries again by itself."


@routes.route("GET POST PUT PATCH DELETE", "/{path:path}", ANYONE, largest_body=None, public=False)
async def proxy(ctx: Context[Deps]) -> Response:
    request = ctx.request
    path = request.scope["path"]
    is_page = not path.startswith(_NOT_PAGES) and ".." not in path.split("/")
    routing = ctx.deps.routing
    if is_page and WEB in ctx.deps.settings.service_urls:
        service = WEB
        largest_body = MAX_JSON_BYTES
        if path.startswith(_BRIDGED):
            route = await routing.route_for(request.method, path.removeprefix("/api"))
            largest_body = route.largest_body
    elif path == "/":
        return RedirectResponse("docs")
    else:
        route = await routing.route_for(request.method, path)
        service = route.service
        largest_body = route.largest_body
    # The service's own refusal would be read only after the whole body had been sent to it.
    request = capped(request, largest_body)
    trace.get_current_span().update_name(f"{request.method} {service}")
    proxies = ctx.deps.settings.proxies
    client = b"x-forwarded-for", client_address(request, proxies).encode("latin-1")
    headers = [*request.headers.raw, client]
    try:
        return stream_response(await forward_request(request, service, target_of(request), headers))
    except Unavailable:
        is_opened = request.method == "GET" and "text/html" in request.headers.get("accept", "")
        if service == WEB and is_opened:
            # A student who has reloaded gets back to their exam, whose answers the browser holds.
            return PlainTextResponse(_NO_PAGES, 503, auto_refresh_headers(request))
        raise

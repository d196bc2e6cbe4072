"""Streams a request to its service and the reply back. The service checks the token."""

from collections.abc import AsyncIterator, Iterable

import httpx2
from fastapi.responses import StreamingResponse
from opentelemetry import trace

from journey_gateway.routing import open_routing
from journey_runtime.failures import Unavailable
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ANYONE
from journey_runtime.telemetry import traceparent_of

routes = Routes("gateway")

# These describe one hop, not the message.
_NOT_PASSED_ON = frozenset(
    b"connection keep-alive proxy-authorization te trailer transfer-encoding upgrade host expect "
    b"date traceparent".split()
)


def _passed_on(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    return [(name.lower(), value) for name, value in headers if name.lower() not in _NOT_PASSED_ON]


@routes.route("GET POST PUT PATCH DELETE", "/{path:path}", ANYONE, largest_body=None, public=False)
async def pass_on(call: Call) -> StreamingResponse:
    request, runtime = call.request, call.runtime
    service = await runtime.use(open_routing).service_for(request.method, request.scope["path"])
    trace.get_current_span().update_name(f"{request.method} {service}")
    target = request.scope["raw_path"] + b"?" + request.scope["query_string"]
    has_body = "content-length" in request.headers or "transfer-encoding" in request.headers
    # Not built by the client, whose cookies would pass from one caller to the next.
    outgoing = httpx2.Request(
        request.method,
        runtime.settings.service_urls[service] + target.decode("latin-1").removesuffix("?"),
        headers=[
            *_passed_on(request.headers.raw),
            (b"traceparent", traceparent_of().encode()),
            (b"x-forwarded-for", (request.client.host if request.client else "").encode()),
        ],
        content=request.stream() if has_body else None,
        extensions={"timeout": httpx2.Timeout(300, connect=3).as_dict()},
    )
    try:
        reply = await runtime.peers.client.send(outgoing, stream=True)
    except httpx2.TransportError as error:
        raise Unavailable(f"the {service} service does not answer") from error
    response = StreamingResponse(_body(reply), reply.status_code)
    response.raw_headers = _passed_on(reply.headers.raw)
    return response


async def _body(reply: httpx2.Response) -> AsyncIterator[bytes]:
    try:
        async for piece in reply.aiter_raw():
            yield piece
    finally:
        await reply.aclose()

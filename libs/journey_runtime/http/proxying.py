"""Streams a request to another service, and its reply back."""

from collections.abc import AsyncIterator, Iterable

import httpx2
from fastapi import Request
from fastapi.responses import StreamingResponse

from journey_runtime.failures import Unavailable
from journey_runtime.observability.telemetry import traceparent_of
from journey_runtime.runtime import Runtime

RawHeaders = Iterable[tuple[bytes, bytes]]

# These describe one hop, not the message.
_NOT_PASSED_ON = frozenset(
    b"connection keep-alive proxy-authorization te trailer transfer-encoding upgrade host expect "
    b"date traceparent".split()
)


def _passed_on(headers: RawHeaders) -> list[tuple[bytes, bytes]]:
    return [(name.lower(), value) for name, value in headers if name.lower() not in _NOT_PASSED_ON]


def target_of(request: Request) -> str:
    """Its path and query, as they were sent."""
    target: bytes = request.scope["raw_path"] + b"?" + request.scope["query_string"]
    return target.decode("latin-1").removesuffix("?")


def auto_refresh_headers(request: Request) -> dict[str, str]:
    """The headers of a page that a browser asks for again by itself."""
    # Without a URL, a browser whose address has a fragment would only scroll.
    query = request.scope["query_string"].decode("latin-1")
    return {"Refresh": f"3; url=?{query}", "Cache-Control": "no-store"}


async def forward_request(
    request: Request, service: str, target: str, headers: RawHeaders
) -> httpx2.Response:
    """The reply's body is still to be read."""
    runtime: Runtime = request.app.state.runtime
    has_body = "content-length" in request.headers or "transfer-encoding" in request.headers
    outgoing = httpx2.Request(
        request.method,
        runtime.settings.service_urls[service] + target,
        headers=[*_passed_on(headers), (b"traceparent", traceparent_of().encode())],
        content=request.stream() if has_body else None,
        extensions={"timeout": httpx2.Timeout(300, connect=3).as_dict()},
    )
    try:
        return await runtime.client.http.send(outgoing, stream=True)
    except httpx2.TransportError as error:
        raise Unavailable(f"the {service} service does not answer") from error


def stream_response(reply: httpx2.Response) -> StreamingResponse:
    response = StreamingResponse(_body(reply), reply.status_code)
    response.raw_headers = _passed_on(reply.headers.raw)
    return response


async def _body(reply: httpx2.Response) -> AsyncIterator[bytes]:
    try:
        async for piece in reply.aiter_raw():
            yield piece
    finally:
        await reply.aclose()

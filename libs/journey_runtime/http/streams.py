"""A streamed reply ends with the token that it was opened with."""

from uuid import UUID

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from journey_runtime.auth.revocations import RevocationList


class RevocableStream(Response):
    def __init__(self, stream: StreamingResponse, revocations: RevocationList, stamp: UUID) -> None:
        super().__init__(status_code=stream.status_code)
        self._stream = stream
        self._revocations = revocations
        self._stamp = stamp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with self._revocations.until_revoked(self._stamp) as limit:
                await self._stream(scope, receive, send)
        except TimeoutError:
            if not limit.expired():
                raise
            # Events may end anywhere. A file is broken off, so that no part passes for the whole.
            if self._stream.media_type == "text/event-stream":
                await send({"type": "http.response.body"})

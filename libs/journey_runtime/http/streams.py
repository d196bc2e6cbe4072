"""A streamed reply ends with the token that it was opened with, and events with the service."""

import asyncio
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


class StoppableEvents(Response):
    """A stopping server waits for its open replies, and this one would not end by itself."""

    def __init__(self, events: Response, stopping: asyncio.Event) -> None:
        super().__init__(status_code=events.status_code)
        self._events = events
        self._stopping = stopping

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = asyncio.timeout(None)

        async def end_on_stopping() -> None:
            await self._stopping.wait()
            limit.reschedule(0)

        watching = asyncio.create_task(end_on_stopping())
        try:
            async with limit:
                await self._events(scope, receive, send)
        except TimeoutError:
            if not limit.expired():
                raise
            await send({"type": "http.response.body"})
        finally:
            watching.cancel()

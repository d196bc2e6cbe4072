"""Learning which tokens accounts has ended early, without asking it for each request."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from datetime import datetime, timedelta
from uuid import UUID

from journey_contracts.roles import Revocations
from journey_runtime.client import ServiceClient

REVOCATIONS_PATH = "/internal/revocations"
# Longer than any token lasts, or any sitting of an exam.
KEPT_FOR = timedelta(days=2)
# accounts holds a request this long when it has no news.
LONGEST_WAIT_SECONDS = 20
# An accounts that hangs must not be waited for.
ANSWER_SECONDS = 2


class RevocationList:
    """This replica's copy. While accounts is down, the copy that we have goes on serving."""

    def __init__(self, client: ServiceClient) -> None:
        self._client = client
        self._revoked: dict[UUID, datetime] = {}
        self._newest: datetime | None = None
        self._streams: dict[UUID, set[Callable[[], None]]] = defaultdict(set)
        self._is_loaded = False

    async def is_revoked(self, stamp: UUID) -> bool:
        """Raises Unavailable if accounts has not answered since this replica started."""
        if not self._is_loaded:
            await self.fetch(wait=False)
        return stamp in self._revoked

    def after(self, moment: datetime | None) -> Revocations:
        stamps = [stamp for stamp, at in self._revoked.items() if moment is None or at > moment]
        return Revocations(stamps=stamps, newest=self._newest)

    @contextlib.asynccontextmanager
    async def until_revoked(self, stamp: UUID) -> AsyncIterator[asyncio.Timeout]:
        """Cancels its body at that moment, and raises TimeoutError."""
        async with asyncio.timeout(0 if stamp in self._revoked else None) as limit:

            def end() -> None:
                if not limit.expired():
                    limit.reschedule(0)

            self._streams[stamp].add(end)
            try:
                yield limit
            finally:
                self._streams[stamp].discard(end)
                if not self._streams[stamp]:
                    del self._streams[stamp]

    async def fetch(self, *, wait: bool) -> None:
        """With `wait`, accounts holds the request for a while if it has no news."""
        seconds = LONGEST_WAIT_SECONDS if wait and self._is_loaded else 0
        query = {"wait": str(seconds)}
        if self._newest:
            query["after"] = self._newest.isoformat()
        reply = await self._client.send(
            "accounts", "GET", REVOCATIONS_PATH, params=query, timeout=seconds + ANSWER_SECONDS
        )
        news = Revocations.model_validate_json(reply.content)
        if news.newest is not None:
            self._take(news.stamps, news.newest)
        self._is_loaded = True

    def _take(self, stamps: tuple[UUID, ...], newest: datetime) -> None:
        self._newest = newest
        for stamp in stamps:
            self._revoked[stamp] = newest
            for end in self._streams.get(stamp, ()):
                end()
        # They are in the order of their arrival.
        while self._revoked and next(iter(self._revoked.values())) < newest - KEPT_FOR:
            del self._revoked[next(iter(self._revoked))]

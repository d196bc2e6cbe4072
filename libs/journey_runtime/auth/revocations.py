"""Learning which tokens accounts has ended early, without asking it for each request."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from datetime import datetime, timedelta
from uuid import UUID

from journey_contracts.roles import Revocations
from journey_runtime.client import ServiceClient
from journey_runtime.failures import Unavailable
from journey_runtime.failures.problems import Problem

REVOCATIONS_PATH = "/internal/revocations"
# Longer than any token lasts, or any sitting of an exam.
KEPT_FOR = timedelta(days=2)
# accounts holds a request this long when it has no news.
LONGEST_WAIT_SECONDS = 20

_ANSWER_SECONDS = 2
_RETRY_SECONDS = 0.5


async def revocations_after(
    client: ServiceClient, after: datetime | None, wait: int
) -> Revocations:
    """accounts holds the request for up to `wait` seconds while it has none."""
    query = {"wait": str(wait)} | ({"after": after.isoformat()} if after else {})
    reply = await client.send(
        "accounts", "GET", REVOCATIONS_PATH, params=query, timeout=wait + _ANSWER_SECONDS
    )
    return Revocations.model_validate_json(reply.content)


class RevocationList:
    """This replica's copy. While accounts is down, the copy that we have goes on serving."""

    def __init__(self, client: ServiceClient) -> None:
        self._client = client
        self._revoked: dict[UUID, datetime] = {}
        self._newest: datetime | None = None
        self._streams: dict[UUID, set[Callable[[], None]]] = defaultdict(set)
        self._wanted = asyncio.Event()
        self._asked = asyncio.Event()
        self.is_loaded = False

    async def is_revoked(self, stamp: UUID) -> bool:
        """False also if accounts has not answered since this replica started: see `is_loaded`."""
        self._wanted.set()
        await self._asked.wait()
        return stamp in self._revoked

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

    async def follow(self) -> None:
        """A service that no person calls never asks."""
        await self._wanted.wait()
        while True:
            try:
                await self.fetch(LONGEST_WAIT_SECONDS if self.is_loaded else 0)
            except (Unavailable, Problem):
                self._asked.set()
                await asyncio.sleep(_RETRY_SECONDS)
            finally:
                self._asked.set()

    async def fetch(self, wait: int = 0) -> None:
        news = await revocations_after(self._client, self._newest, wait)
        if news.newest is not None:
            self._take(news.stamps, news.newest)
        self.is_loaded = True

    def _take(self, stamps: tuple[UUID, ...], newest: datetime) -> None:
        self._newest = newest
        for stamp in stamps:
            self._revoked[stamp] = newest
            for end in self._streams.get(stamp, ()):
                end()
        # They are in the order of their arrival.
        while self._revoked and next(iter(self._revoked.values())) < newest - KEPT_FOR:
            del self._revoked[next(iter(self._revoked))]

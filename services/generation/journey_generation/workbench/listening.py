"""Wakes this replica's streams when any replica adds to their thread."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from uuid import UUID

from journey_generation.workbench.threads import CHANNEL
from journey_runtime.runtime import Runtime

_CHECK_SECONDS = 5


class Watchers:
    def __init__(self) -> None:
        self._waiting: dict[str, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watching(self, thread: UUID) -> Iterator[asyncio.Event]:
        wake, key = asyncio.Event(), str(thread)
        self._waiting[key].add(wake)
        try:
            yield wake
        finally:
            self._waiting[key].discard(wake)
            if not self._waiting[key]:
                del self._waiting[key]

    def wake(self, thread: str) -> None:
        for each in self._waiting.get(thread, ()):
            each.set()


@asynccontextmanager
async def open_watchers(settings: object) -> AsyncIterator[Watchers]:
    yield Watchers()


async def listen_to_threads(runtime: Runtime) -> None:
    """Streams also poll, so a notice that is lost only delays them."""
    watchers = runtime.use(open_watchers)
    db = await runtime.database.connect_apart()
    try:
        await db.add_listener(CHANNEL, lambda *notice: watchers.wake(str(notice[-1])))
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            await db.execute("SELECT 1", timeout=30)
    finally:
        db.terminate()

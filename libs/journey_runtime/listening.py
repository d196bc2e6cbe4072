"""Wakes this replica's streams when any replica adds to what they watch."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from uuid import UUID

from journey_runtime.runtime import Runtime

_CHECK_SECONDS = 5


def waking(column: str) -> str:
    """SQL that, on commit, wakes those who watch the id in that column."""
    return f"pg_notify(current_schema || '_watchers', {column}::text)"


class Watchers:
    def __init__(self) -> None:
        self._waiting: dict[str, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watching(self, subject: UUID) -> Iterator[asyncio.Event]:
        wake, key = asyncio.Event(), str(subject)
        self._waiting[key].add(wake)
        try:
            yield wake
        finally:
            self._waiting[key].discard(wake)
            if not self._waiting[key]:
                del self._waiting[key]

    def wake(self, subject: str) -> None:
        for each in self._waiting.get(subject, ()):
            each.set()


@asynccontextmanager
async def open_watchers(settings: object) -> AsyncIterator[Watchers]:
    yield Watchers()


async def listen_for_watchers(runtime: Runtime) -> None:
    """Streams also poll, so a notice that is lost only delays them."""
    watchers = runtime.use(open_watchers)
    db = await runtime.database.connect_apart()
    try:
        channel = f"{runtime.database.schema}_watchers"
        await db.add_listener(channel, lambda *notice: watchers.wake(str(notice[-1])))
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            await db.execute("SELECT 1", timeout=30)
    finally:
        db.terminate()

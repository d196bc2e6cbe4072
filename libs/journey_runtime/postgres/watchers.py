"""Wakes this replica's streams when any replica adds to what they watch."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from journey_runtime.postgres.database import Database

_CHECK_SECONDS = 5


def notify_watchers_sql(column: str) -> str:
    """SQL that, on commit, wakes those who watch the id in that column."""
    return f"pg_notify(current_schema || '_watchers', {column}::text)"


class Watchers:
    def __init__(self) -> None:
        self._waiting: dict[str, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watching(self, subject: UUID) -> Iterator[asyncio.Event]:
        wake = asyncio.Event()
        key = str(subject)
        self._waiting[key].add(wake)
        try:
            yield wake
        finally:
            self._waiting[key].discard(wake)
            if not self._waiting[key]:
                del self._waiting[key]

    def wake(self, subject: str) -> None:
        for watcher in self._waiting.get(subject, ()):
            watcher.set()

    async def listen(self, database: Database) -> None:
        """Streams also poll, so a notice that is lost only delays them."""
        db = await database.dedicated_connection()
        try:
            channel = f"{database.schema}_watchers"
            await db.add_listener(channel, lambda *notice: self.wake(str(notice[-1])))
            while True:
                await asyncio.sleep(_CHECK_SECONDS)
                await db.execute("SELECT 1", timeout=30)
        finally:
            db.terminate()

"""Wakes the services that wait to hear which tokens have been ended early."""

import asyncio
from datetime import UTC, datetime

NEVER = datetime.fromtimestamp(0, UTC)


class RevocationFeed:
    """One query for each replica wakes all the requests that are waiting in it."""

    def __init__(self) -> None:
        self.newest = NEVER
        self.moved = asyncio.Event()

    def advance(self, newest: datetime) -> None:
        if newest > self.newest:
            self.newest = newest
            self.moved.set()
            self.moved = asyncio.Event()

"""Telling every service which tokens have been ended early."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query
from pydantic import AwareDatetime

from journey_accounts.signing_in import store
from journey_contracts.base import PLATFORM
from journey_contracts.roles import Revocations
from journey_runtime import Runtime
from journey_runtime.auth.revocations import LONGEST_WAIT_SECONDS, REVOCATIONS_PATH
from journey_runtime.failures.retries import is_outage, wait_for_wakeup
from journey_runtime.http import ANYONE, Context, Routes

routes = Routes("sign-in")

_NEVER = datetime.fromtimestamp(0, UTC)
# Should Postgres's notice be lost.
_POLL_SECONDS = 1


class RevocationFeed:
    """One query for each replica wakes all the requests that are waiting in it."""

    def __init__(self) -> None:
        self.newest = _NEVER
        self.moved = asyncio.Event()

    def advance(self, newest: datetime) -> None:
        if newest > self.newest:
            self.newest = newest
            self.moved.set()
            self.moved = asyncio.Event()


@asynccontextmanager
async def open_feed(settings: object) -> AsyncIterator[RevocationFeed]:
    yield RevocationFeed()


async def watch_revocations(runtime: Runtime) -> None:
    feed = runtime.deps.revocation_feed
    with runtime.watchers.watching(PLATFORM) as wake:
        while True:
            try:
                async with runtime.database.connection() as db:
                    newest = await store.newest_revocation(db) or _NEVER
                    if newest > feed.newest:
                        feed.advance(newest)
                        await store.drop_old_revocations(db)
            except Exception as error:
                # The usual pauses after an outage would hold the first revocations back.
                if not is_outage(error):
                    raise
            await wait_for_wakeup(wake, _POLL_SECONDS)


@routes.get(REVOCATIONS_PATH, ANYONE, public=False)
async def list_revocations(
    ctx: Context,
    after: AwareDatetime = _NEVER,
    wait: Annotated[int, Query(ge=0, le=LONGEST_WAIT_SECONDS)] = 0,
) -> Revocations:
    """Like the public keys it takes no token, as a stamp tells nothing to whoever lacks it."""
    feed = ctx.deps.revocation_feed
    if wait and feed.newest <= after:
        waits = [asyncio.create_task(event.wait()) for event in (feed.moved, ctx.runtime.stopping)]
        await asyncio.wait(waits, timeout=wait, return_when=asyncio.FIRST_COMPLETED)
        for task in waits:
            task.cancel()
        if feed.newest <= after:
            return Revocations()
    async with ctx.runtime.database.connection() as db:
        return await store.revocations_after(db, after)

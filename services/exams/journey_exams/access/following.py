"""Keeps accounts' public keys and revocations in our database, and knows when it is down."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from journey_exams.access import store
from journey_runtime import Problem, Runtime, Unavailable
from journey_runtime.auth.revocations import LONGEST_WAIT_SECONDS, revocations_after
from journey_runtime.auth.tokens import JWKS_PATH

_ANSWER_SECONDS = 2
_RETRY_SECONDS = 0.5
_KEYS_FRESH_SECONDS = 300


class Accounts:
    def __init__(self) -> None:
        self.is_down = False

    async def answers(self, runtime: Runtime) -> bool:
        """Asks now, as one that hangs is slow to be missed."""
        try:
            await runtime.client.send("accounts", "GET", "/readyz", timeout=_ANSWER_SECONDS)
        except Unavailable:
            self.is_down = True
            return False
        return True

    async def follow(self, runtime: Runtime) -> None:
        newest: datetime | None = None
        keys_kept_at = float("-inf")
        while True:
            try:
                if self.is_down or time.monotonic() - keys_kept_at > _KEYS_FRESH_SECONDS:
                    await _copy_keys(runtime)
                    keys_kept_at = time.monotonic()
                wait = 0 if self.is_down else LONGEST_WAIT_SECONDS
                newest = await _copy_revocations(runtime, newest, wait)
                self.is_down = False
            except (Unavailable, Problem):
                self.is_down = True
                await asyncio.sleep(_RETRY_SECONDS)


async def _copy_keys(runtime: Runtime) -> None:
    reply = await runtime.client.send("accounts", "GET", JWKS_PATH, timeout=_ANSWER_SECONDS)
    async with runtime.database.connection() as db:
        await store.keep_keys(db, reply.json())


async def _copy_revocations(runtime: Runtime, after: datetime | None, wait: int) -> datetime | None:
    news = await revocations_after(runtime.client, after, wait)
    if news.stamps:
        async with runtime.database.connection() as db:
            await store.keep_revocations(db, news)
    return news.newest or after


@asynccontextmanager
async def open_accounts(settings: object) -> AsyncIterator[Accounts]:
    yield Accounts()


async def follow_accounts(runtime: Runtime) -> None:
    await runtime.deps.accounts.follow(runtime)

"""Limits guessing and unwanted mail. The counts are in Postgres, so all replicas share them."""

from collections.abc import Mapping
from datetime import timedelta
from math import ceil

from journey_accounts.credentials import digest
from journey_accounts.deps import Deps
from journey_accounts.sign_in import store
from journey_contracts.formatting import counted
from journey_runtime import Problem
from journey_runtime.http import RequestContext
from journey_runtime.http.context import client_address

_WINDOW = timedelta(minutes=15)
_GUESSES_FROM_ONE_CLIENT = 10
# Far higher, so that one stranger can't lock a student out before an exam.
_GUESSES_FROM_ALL = 100
_MAILS_TO_ONE_ADDRESS = 3


async def count_guess(ctx: RequestContext[Deps], email: str) -> None:
    """Before the password is checked, or many guesses at once would all get in."""
    await _count(ctx, _guesses(ctx, email))


async def forgive(ctx: RequestContext[Deps], email: str) -> None:
    """The guess was right, or the address has been proved."""
    client, pair, everyone = map(digest, _guesses(ctx, email))
    async with ctx.runtime.database.connection() as db:
        await store.clear_tries(db, pair)
        for shared in (client, everyone):
            await store.uncount_try(db, shared)


async def count_mail(ctx: RequestContext[Deps], email: str) -> None:
    await _count(ctx, _of_client(ctx) | {f"mail {email}": _MAILS_TO_ONE_ADDRESS})


async def count_request(ctx: RequestContext[Deps]) -> None:
    await _count(ctx, _of_client(ctx))


async def forgive_request(ctx: RequestContext[Deps]) -> None:
    """It ended in a sign-in. A whole campus may share one network address."""
    async with ctx.runtime.database.connection() as db:
        await store.uncount_try(db, *map(digest, _of_client(ctx)))


def _guesses(ctx: RequestContext[Deps], email: str) -> dict[str, int]:
    return _of_client(ctx) | {
        f"guess {email.lower()} from {client_address(ctx.request)}": _GUESSES_FROM_ONE_CLIENT,
        f"guess {email.lower()}": _GUESSES_FROM_ALL,
    }


def _of_client(ctx: RequestContext[Deps]) -> dict[str, int]:
    return {f"client {client_address(ctx.request)}": ctx.deps.settings.tries_per_client}


async def _count(ctx: RequestContext[Deps], limits: Mapping[str, int]) -> None:
    """In order, so that a client who is refused uses up no more of what others share."""
    async with ctx.runtime.database.connection() as db:
        await store.drop_expired_tries(db)
        for key, limit in limits.items():
            count, left = await store.count_try(db, digest(key), _WINDOW)
            if count > limit:
                raise too_many_tries(left)


def too_many_tries(wait: timedelta) -> Problem:
    seconds = max(1, ceil(wait.total_seconds()))
    detail = f"There have been too many tries. Wait {counted(ceil(seconds / 60), 'minute')}."
    return Problem(429, "too-many-tries", detail, {"Retry-After": str(seconds)})

"""Telling an outage from a fault, and waiting an outage out."""

import asyncio
import contextlib
import errno
import logging
import math
import random
import re
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import count
from typing import TypeVar

import asyncpg
from pydantic import ValidationError

from journey_runtime.failures import Hopeless, Unavailable
from journey_runtime.failures.validation import invalid_fields

T = TypeVar("T")
log = logging.getLogger(__name__)

LONGEST_PAUSE = 5.0
# For an error that is neither an outage nor plainly hopeless.
TRIES = 3

_OUTAGES = (
    Unavailable,
    ConnectionError,
    TimeoutError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.LockNotAvailableError,
    asyncpg.IdleInTransactionSessionTimeoutError,
)
# An exception's class in brackets, or the setting that holds an address.
_FOR_OPERATORS = re.compile(r" \([A-Z]\w*[A-Z][a-z]\w*\)| at JOURNEY_\w+")
_STORES = {
    "Postgres": "the database",
    "Neo4j": "the knowledge graph",
    "Kafka": "the message queue",
    "S3": "the file store",
}


def is_outage(error: BaseException) -> bool:
    if isinstance(error, asyncpg.InterfaceError):
        # asyncpg has no class of its own for using a connection that was lost.
        return "closed" in str(error) or "released back" in str(error)
    if isinstance(error, asyncpg.InternalClientError):
        # The server's last words have reached an idle connection, which is about to close.
        return "cannot switch to state" in str(error)
    return isinstance(error, _OUTAGES) or is_disk_full(error)


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return isinstance(error, asyncpg.DiskFullError) or bool(error and is_disk_full(error.__cause__))


def user_message(error: BaseException) -> str:
    """What a teacher or a student is told. The log has `log_message`, for the operator."""
    if is_disk_full(error):
        return "the server's disk is full, and its operator must make room"
    if isinstance(error, Hopeless):
        return str(error)
    if isinstance(error, Unavailable):
        message = _FOR_OPERATORS.sub("", str(error))
        product, _, rest = message.partition(" ")
        return f"{_STORES[product]} {rest}" if product in _STORES else message
    if is_outage(error):
        return "a store that this needs does not answer"
    return "something failed on our side, and the operator's log says what"


def log_message(error: BaseException) -> str:
    """One line for the operator that is safe to log: no row's values, and no input."""
    if isinstance(error, Hopeless | Unavailable):
        return str(error)
    if isinstance(error, ValidationError):
        return f"invalid {error.title}: {invalid_fields(error)}"
    if isinstance(error, asyncpg.DataError):
        return f"Postgres can't store a value ({type(error).__name__})"
    first_line = str(error).partition("\n")[0][:200]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


def backoff_seconds(error: BaseException, failures: int) -> float:
    if isinstance(error, Unavailable) and error.retry_after is not None:
        return max(error.retry_after, 0.05)
    return min(LONGEST_PAUSE, 0.1 * 2.0 ** min(failures, 6)) * random.uniform(0.6, 1)


async def retry_transient(attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries until the attempt succeeds, or fails for a reason that waiting can't cure."""
    for failures in count():
        try:
            return await attempt()
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("waiting: %s", log_message(error))
            await asyncio.sleep(backoff_seconds(error, failures))
    raise AssertionError("count() has no end")


async def supervise(task: Callable[[], Awaitable[None]]) -> None:
    """Starts a background task again whenever it raises."""
    while True:
        try:
            return await retry_transient(task)
        except Exception:
            log.exception("a background task failed and will start again")
            await asyncio.sleep(LONGEST_PAUSE)


async def wait_for_wakeup(wake: asyncio.Event, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await wake.wait()
    wake.clear()


def until_next(hour: int, zone: tzinfo = UTC) -> timedelta:
    """For a job that runs daily at that hour, and may have started a moment early."""
    now = datetime.now(UTC)
    today = now.astimezone(zone).replace(hour=hour, minute=0, second=0)
    waits = (today + timedelta(days=days) - now for days in range(3))
    return next(wait for wait in waits if wait >= timedelta(minutes=1))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a provider asks us to wait, if it names any."""
    try:
        seconds = float(headers.get("retry-after", ""))
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None

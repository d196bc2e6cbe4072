"""A service's connections to its own schema."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

import asyncpg
from pydantic import BaseModel
from pydantic_core import from_json, to_json

from journey_runtime.failures import Unavailable
from journey_runtime.observability.telemetry import Attributes, Telemetry
from journey_runtime.settings import BadSettings

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

    Connection = asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.Connection

M = TypeVar("M", bound=BaseModel)

POOL_SIZE = 4
# Or those that wait for one school's lock would fill the pool, for every school.
_FOR_ONE_SCHOOLS_JOBS = 2
_CONNECT_SECONDS = 10
# About two seconds in all.
_RELAY_PAUSES = [0.003 * 1.5**step for step in range(14)]
# A server that has vanished without closing its sockets would otherwise hold a query for ever.
_QUERY_SECONDS = 120
_SERVER_SETTINGS = {
    # Compiling takes longer than any of our queries.
    "jit": "off",
    # A replica that vanishes or hangs must not keep its locks.
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "30s",
    "idle_in_transaction_session_timeout": "60s",
    # Those who wait for one school's lock must not fill the pool for all.
    "lock_timeout": "10s",
}
_ROUTINE = re.compile(r"BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|SELECT set_config")
_CHANGE = re.compile(r"\b(INSERT|UPDATE|DELETE)\s+(?:INTO\s+|FROM\s+)?([a-z_.]+)")
_READING = re.compile(r"(SELECT)\b(?:.*?\bFROM\s+([a-z_.]+))?", re.DOTALL)


async def connect(
    url: str, setting: str, search_path: str = "public"
) -> "asyncpg.Connection[asyncpg.Record]":
    try:
        connection: asyncpg.Connection[asyncpg.Record] = await asyncpg.connect(
            url, **_options(search_path)
        )
    except (asyncpg.InvalidAuthorizationSpecificationError, asyncpg.InvalidCatalogNameError) as e:
        raise BadSettings(f"{setting} is wrong, or `journey migrate` has not run: {e}.") from None
    except OSError as error:
        raise Unavailable(f"Postgres does not answer at {setting}") from error
    return connection


def _options(search_path: str) -> dict[str, Any]:
    return {
        "timeout": _CONNECT_SECONDS,
        "server_settings": {"search_path": search_path, **_SERVER_SETTINGS},
    }


class Database:
    def __init__(self, url: str, schema: str, setting: str, telemetry: Telemetry) -> None:
        self.schema = schema
        self._telemetry = telemetry
        self._url = url
        self._setting = setting
        self._search_path = f"{schema}, public"
        self._shares = defaultdict[UUID, asyncio.Semaphore](
            partial(asyncio.Semaphore, _FOR_ONE_SCHOOLS_JOBS)
        )
        self._pool = asyncpg.create_pool(
            url,
            min_size=0,
            max_size=POOL_SIZE,
            init=self._prepare,
            reset=_leave_as_it_is,
            command_timeout=_QUERY_SECONDS,
            **_options(self._search_path),
        )

    async def _prepare(self, connection: "asyncpg.Connection[asyncpg.Record]") -> None:
        await _speak_json(connection)
        if self._telemetry.exporting:
            connection.add_query_logger(self._trace)

    def _trace(self, logged: Any) -> None:
        if not _ROUTINE.match(logged.query):
            name, attributes = _described(logged.query, self.schema)
            self._telemetry.record_call(name, attributes, logged.elapsed, logged.exception)

    async def open(self) -> None:
        await self._pool

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), 2)
        except TimeoutError:
            self._pool.terminate()

    async def ping(self) -> None:
        async with self.connection() as db:
            await db.execute("SELECT 1")

    def share_of_jobs(self, institution: UUID) -> asyncio.Semaphore:
        """A job holds it for as long as it holds a connection."""
        return self._shares[institution]

    async def dedicated_connection(self) -> "asyncpg.Connection[asyncpg.Record]":
        """A connection outside the pool, for listening and for session locks."""
        return await connect(self._url, self._setting, self._search_path)

    async def wait_until_relayed(self, topics: Collection[str]) -> None:
        """Until Kafka has what the outbox now holds for them. It gives up if Kafka is down."""
        query = """
            SELECT max(position) FROM outbox
            WHERE position <= coalesce($1, position) AND topic = ANY($2)
        """
        last = None
        for pause in _RELAY_PAUSES:
            await asyncio.sleep(pause)
            async with self.connection() as db:
                if (last := await db.fetchval(query, last, list(topics))) is None:
                    return

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """Sees no institution's rows, only the tables that are exempt from row-level security."""
        try:
            connection = await self._pool.acquire()
        except (OSError, asyncpg.PostgresError) as error:
            raise Unavailable(f"Postgres does not answer ({type(error).__name__})") from error
        try:
            yield connection
        finally:
            await self._pool.release(connection)

    @asynccontextmanager
    async def transaction(self, institution: UUID) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            await enter_institution(connection, institution)
            yield connection


@lru_cache(maxsize=1024)
def _described(query: str, schema: str) -> tuple[str, Attributes]:
    """Values are always parameters, so the text holds none of a user's."""
    found = _CHANGE.search(query) or _READING.search(query)
    summary = " ".join(filter(None, found.groups())) if found else schema
    return summary, {
        "db.system.name": "postgresql",
        "db.namespace": schema,
        "db.query.summary": summary,
        "db.query.text": " ".join(query.split()),
    }


async def enter_institution(db: Connection, institution: UUID) -> None:
    """Row-level security shows this institution's rows until the transaction ends."""
    await db.execute("SELECT set_config('journey.institution', $1, true)", str(institution))


async def active_institutions(db: Connection) -> list[UUID]:
    """Each that has queued a job or sent an event here. Row-level security hides other lists."""
    query = "SELECT institution FROM job_turns UNION SELECT institution::uuid FROM sent_offsets"
    return await fetch_column(db, query)


async def _speak_json(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    """Lets a model, or a list of them, be passed for a jsonb parameter."""
    await connection.set_type_codec(
        "jsonb",
        schema="pg_catalog",
        encoder=lambda value: to_json(value).decode(),
        decoder=from_json,
    )


async def _leave_as_it_is(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    """Our settings and locks end with their transaction, so no reset is needed."""


async def fetch_all(db: Connection, model: type[M], query: str, *arguments: object) -> list[M]:
    return [model.model_validate(dict(row)) for row in await db.fetch(query, *arguments)]


async def fetch_one(db: Connection, model: type[M], query: str, *arguments: object) -> M | None:
    row = await db.fetchrow(query, *arguments)
    return None if row is None else model.model_validate(dict(row))


async def fetch_column(db: Connection, query: str, *arguments: object) -> list[Any]:
    """Of a query that selects one column."""
    return [value for (value,) in await db.fetch(query, *arguments)]


async def fetch_mapping(db: Connection, query: str, *arguments: object) -> dict[Any, Any]:
    """Of a query that selects two columns: the key, and then its value."""
    return {row[0]: row[1] for row in await db.fetch(query, *arguments)}

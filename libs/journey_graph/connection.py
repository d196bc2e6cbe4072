"""Reaching Neo4j, with its outages told apart from its refusals."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError
from pydantic import SecretStr

from journey_runtime import Unavailable
from journey_runtime.observability.telemetry import store_call
from journey_runtime.settings import BadSettings, SettingsGroup, url_of

_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")


class Neo4jSettings(SettingsGroup):
    neo4j_url: Annotated[str, url_of(*_SCHEMES)]
    """Neo4j's address, such as bolt://localhost:7687."""
    neo4j_user: str = "neo4j"
    """The user to sign in as."""
    neo4j_password: SecretStr
    """The Neo4j user's password."""
    neo4j_database: str = "neo4j"
    """The database's name. Neo4j Community has only the default database."""


class OutOfMemory(Unavailable):
    """Waiting cures it only if the transaction is small, and others have taken the memory."""


class TimedOut(Unavailable):
    """A query has run past its time."""


class Graph:
    def __init__(self, driver: neo4j.AsyncDriver, database: str) -> None:
        self._driver = driver
        self._database = database

    @asynccontextmanager
    async def session(self, summary: str = "read graph") -> AsyncIterator[neo4j.AsyncSession]:
        """The driver's own retries are not used: they back off for too long, and then give up."""
        attributes = {
            "db.system.name": "neo4j",
            "db.namespace": self._database,
            "db.query.summary": summary,
        }
        try:
            with store_call(summary, attributes):
                async with self._driver.session(database=self._database) as session:
                    yield session
        except (Neo4jError, DriverError) as error:
            code = getattr(error, "code", None) or type(error).__name__
            if "OutOfMemory" in code:
                raise OutOfMemory("Neo4j has no memory left for transactions") from error
            if "TransactionTimedOut" in code:
                raise TimedOut("Neo4j took too long over a query") from error
            # Only a statement's own faults are ours. Waiting is right even for a full disk.
            if any(kind in code for kind in (".Statement.", ".Schema.", ".Request.")):
                raise
            raise Unavailable(f"Neo4j can't serve just now ({code})") from error

    async def rows(self, query: str, seconds: float | None = None, /, **given: Any) -> list[Any]:
        """For reading. Neo4j ends the query after that many seconds, or else at its own limit."""
        async with self.session() as session:
            return await (await session.run(neo4j.Query(query, timeout=seconds), given)).values()


@asynccontextmanager
async def open_graph(settings: Neo4jSettings) -> AsyncIterator[Graph]:
    """For a service that can do without Neo4j, and so starts while it is down."""
    async with neo4j.AsyncGraphDatabase.driver(
        settings.neo4j_url,
        auth=(settings.neo4j_user, settings.neo4j_password.get_secret_value()),
        connection_timeout=5,
        telemetry_disabled=True,
        notifications_min_severity="OFF",
    ) as driver:
        yield Graph(driver, settings.neo4j_database)


@asynccontextmanager
async def connect_to_graph(settings: Neo4jSettings) -> AsyncIterator[Graph]:
    async with open_graph(settings) as graph:
        try:
            async with graph.session() as session:
                await (await session.run("RETURN 1")).consume()
        except Unavailable as error:
            if isinstance(error.__cause__, AuthError):
                raise BadSettings(
                    "JOURNEY_NEO4J_USER or JOURNEY_NEO4J_PASSWORD is wrong: Neo4j refuses them."
                ) from None
            raise
        yield graph

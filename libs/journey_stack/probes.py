"""Whether a store answers a real request. Each client is imported only once its port is open."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from journey_stack import addresses, ports

ANSWER_SECONDS = 10


class Probe:
    """Call it until it says yes. It keeps the last refusal, for the error message."""

    def __init__(self, name: str, settings: Mapping[str, str]) -> None:
        self._name = name
        self._settings = settings
        self.refusal = "nothing listens on its port"

    def __call__(self) -> bool:
        if not listens(self._name, self._settings):
            return False
        values = [self._settings[key] for key in addresses.VARIABLES[self._name]]
        try:
            if self._name == "postgres":
                asyncio.run(_ask_postgres(*values))
            elif self._name == "kafka":
                with _silenced("aiokafka"):
                    asyncio.run(_ask_kafka(*values))
            else:
                with _silenced("neo4j"):
                    _ask_neo4j(*values)
        except Exception as error:  # A server that is starting refuses in many ways.
            self.refusal = f"{type(error).__name__}: {error}"
            return False
        return True


def listens(name: str, settings: Mapping[str, str]) -> bool:
    return any(ports.accepts(host, port) for host, port in addresses.endpoints(name, settings))


async def _ask_postgres(url: str) -> None:
    """Also creates the database, which is the last step of a first start."""
    import asyncpg

    connection = await asyncpg.connect(url, database="postgres", ssl=False, timeout=ANSWER_SECONDS)
    try:
        database = addresses.POSTGRES_DATABASE
        if not await connection.fetchval("SELECT 1 FROM pg_database WHERE datname = $1", database):
            with suppress(asyncpg.DuplicateDatabaseError):
                await connection.execute(f"CREATE DATABASE {database}")
    finally:
        await connection.close()


async def _ask_kafka(servers: str, user: str, password: str) -> None:
    from aiokafka.admin import AIOKafkaAdminClient

    admin = AIOKafkaAdminClient(
        bootstrap_servers=servers,
        security_protocol="SASL_PLAINTEXT",
        sasl_mechanism="PLAIN",
        sasl_plain_username=user,
        sasl_plain_password=password,
        request_timeout_ms=ANSWER_SECONDS * 1000,
    )
    try:
        await admin.start()
        if not (await admin.describe_cluster())["brokers"]:
            raise ConnectionError("the cluster lists no broker")
    finally:
        await admin.close()


def _ask_neo4j(url: str, user: str, password: str) -> None:
    from neo4j import GraphDatabase

    driver = GraphDatabase.driver(
        url,
        auth=(user, password),
        connection_timeout=ANSWER_SECONDS,
        connection_acquisition_timeout=ANSWER_SECONDS,
    )
    # Not execute_query, which would sleep between retries of its own.
    with driver, driver.session(database="neo4j") as session:
        session.run("RETURN 1").consume()


@contextmanager
def _silenced(library: str) -> Iterator[None]:
    logger = logging.getLogger(library)
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)

"""Each store as a container: for `journey up` on Docker, and for tests through testcontainers."""

from dataclasses import dataclass

from journey_stack import tuning
from journey_stack.addresses import DEFAULT_PORTS, NEO4J_USER

IMAGES = {
    "postgres": "pgvector/pgvector:0.8.4-pg18",
    "kafka": f"apache/kafka:{tuning.KAFKA_VERSION}",
    "neo4j": f"neo4j:{tuning.NEO4J_VERSION}-community",
}
# Docker's 64 MB is too little for a parallel query or index build.
SHARED_MEMORY = "256m"


@dataclass(frozen=True)
class Container:
    image: str
    inner_port: int
    data_folder: str
    environment: dict[str, str]
    command: tuple[str, ...] = ()


def describe(name: str, port: int, password: str) -> Container:
    """The container for a store that is to be published on loopback at `port`."""
    if name == "postgres":
        return _postgres(password)
    return _kafka(port, password) if name == "kafka" else _neo4j(password)


def _postgres(password: str) -> Container:
    environment = {
        "POSTGRES_PASSWORD": password,
        "POSTGRES_INITDB_ARGS": "-E UTF8 --locale-provider=builtin --locale=C.UTF-8",
    }
    command = ("postgres", *(f"--{key}={value}" for key, value in tuning.postgres().items()))
    return Container(
        IMAGES["postgres"], DEFAULT_PORTS["postgres"], "/var/lib/postgresql", environment, command
    )


def _kafka(port: int, password: str) -> Container:
    data = "/var/lib/kafka/data"
    # The same port inside as outside, so that the broker reaches its own advertised address.
    properties = tuning.kafka(port, 9093, password, bind="") | {"log.dirs": data}
    environment = {f"KAFKA_{_as_variable(key).upper()}": value for key, value in properties.items()}
    environment["KAFKA_HEAP_OPTS"] = f"-Xms128m -Xmx{tuning.KAFKA_HEAP_MB}m"
    return Container(IMAGES["kafka"], port, data, environment)


def _neo4j(password: str) -> Container:
    memory = tuning.Neo4jMemory.from_environment()
    conf = tuning.neo4j(memory) | {
        "server.memory.heap.initial_size": "128m",
        "server.memory.heap.max_size": f"{memory.heap_mb}m",
        "server.jvm.additional": "-XX:+ExitOnOutOfMemoryError",
    }
    environment = {f"NEO4J_{_as_variable(key)}": value for key, value in conf.items()}
    environment["NEO4J_AUTH"] = f"{NEO4J_USER}/{password}"
    return Container(IMAGES["neo4j"], DEFAULT_PORTS["neo4j"], "/data", environment)


def _as_variable(setting: str) -> str:
    return setting.replace("_", "__").replace(".", "_")

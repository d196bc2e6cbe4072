"""The settings through which services reach each store."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from journey_stack.home import Home
from journey_stack.ports import LOOPBACK

POSTGRES_USER = "postgres"
POSTGRES_DATABASE = "journey"
KAFKA_USER = "journey"
NEO4J_USER = "neo4j"

# The address comes first.
VARIABLES = {
    "postgres": ("JOURNEY_POSTGRES_ADMIN_URL",),
    "kafka": ("JOURNEY_KAFKA_SERVERS", "JOURNEY_KAFKA_USER", "JOURNEY_KAFKA_PASSWORD"),
    "neo4j": ("JOURNEY_NEO4J_URL", "JOURNEY_NEO4J_USER", "JOURNEY_NEO4J_PASSWORD"),
}
DEFAULT_PORTS = {"postgres": 5432, "kafka": 9092, "neo4j": 7687}


def password(home: Home, name: str) -> str:
    return home.secret(f"{name}-password")


def settings(name: str, port: int, secret: str, host: str = LOOPBACK) -> dict[str, str]:
    values = {
        "postgres": [f"postgresql://{POSTGRES_USER}:{secret}@{host}:{port}/{POSTGRES_DATABASE}"],
        "kafka": [f"{host}:{port}", KAFKA_USER, secret],
        "neo4j": [f"bolt://{host}:{port}", NEO4J_USER, secret],
    }
    return dict(zip(VARIABLES[name], values[name], strict=True))


def own(home: Home, name: str) -> dict[str, str]:
    """The settings of the home's own store. Empty if it was never started."""
    port = home.remembered_port(name)
    return settings(name, port, password(home, name)) if port else {}


def given(home: Home, name: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The settings of a store that someone else runs. Empty if there is none."""
    if not environment.get(VARIABLES[name][0]):
        return {}
    found = {key: environment[key] for key in VARIABLES[name] if environment.get(key)}
    # Exporting what `up` returned must not stop the home from looking after its own store.
    return {} if found == own(home, name) else found


def shown(name: str, values: Mapping[str, str]) -> str:
    """The address without a password, which a URL may hold before its host or in its query."""
    address = values.get(VARIABLES[name][0], "")
    scheme, separator, rest = address.partition("://")
    if not separator:
        return address
    without_query = re.sub(r"\?\w+=.*", "", rest)
    return f"{scheme}://{without_query.rpartition('@')[2]}"


def endpoints(name: str, values: Mapping[str, str]) -> list[tuple[str, int]]:
    """Each host and port in an address, leaving out any that can't be read."""
    found = []
    hosts = shown(name, values).rpartition("://")[2].partition("/")[0]
    for host in hosts.split(","):
        try:
            parts = urlsplit(f"//{host.strip()}")
            if parts.hostname:
                found.append((parts.hostname, parts.port or DEFAULT_PORTS[name]))
        except ValueError:
            continue
    return found

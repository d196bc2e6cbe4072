import socket
import subprocess
import sys

import pytest

from journey_stack import addresses, ports, stores, tuning
from journey_stack.errors import StackError


@pytest.fixture
def given(monkeypatch):
    """Settings for three stores, of which only Kafka's port is open."""
    with socket.create_server((ports.LOOPBACK, 0)) as listening, socket.socket() as closed:
        closed.bind((ports.LOOPBACK, 0))
        here, nowhere = (f"{ports.LOOPBACK}:{s.getsockname()[1]}" for s in (listening, closed))
        settings = {
            "JOURNEY_POSTGRES_ADMIN_URL": f"postgresql://admin:hunter2@{nowhere}/journey",
            "JOURNEY_KAFKA_SERVERS": f"{nowhere},{here}",
            "JOURNEY_NEO4J_URL": f"bolt://{nowhere}",
            "JOURNEY_NEO4J_USER": "neo4j",
            "JOURNEY_NEO4J_PASSWORD": "hunter2",
        }
        for variable, value in settings.items():
            monkeypatch.setenv(variable, value)
        yield settings


def test_stores_in_the_settings_are_passed_through_and_nothing_is_fetched(home, given, empty_cache):
    lines = []
    assert stores.up(home, lines.append) == given
    assert len(lines) == 3
    assert "hunter2" not in "".join(lines)
    assert not (empty_cache / "stack").exists()


def test_status_tells_which_of_them_listen_and_shows_no_password(home, given):
    found = stores.status(home)
    assert [(store.name, store.provided, store.running) for store in found] == [
        ("postgres", "settings", False),
        ("kafka", "settings", True),
        ("neo4j", "settings", False),
    ]
    assert "hunter2" not in repr(found)


def test_a_store_from_the_settings_is_never_wiped(home, given):
    with pytest.raises(StackError, match="JOURNEY_NEO4J_URL"):
        stores.wipe_neo4j(home)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://admin:hunter2@db:5432/journey",
        "postgresql://admin:hun@ter/2?@db:5432/journey",
        "postgresql://db:5432/journey?user=admin&password=hunter2",
        "postgresql://db:5432/journey?password=hun@ter2",
    ],
)
def test_an_address_is_shown_without_its_password(url):
    shown = addresses.shown("postgres", {"JOURNEY_POSTGRES_ADMIN_URL": url})
    assert shown == "postgresql://db:5432/journey"


def test_a_new_home_has_nothing_running_and_nothing_to_stop(home):
    stores.down(home)
    assert {(store.running, store.address) for store in stores.status(home)} == {(False, "")}


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("JOURNEY_STACK", "podman"),
        ("JOURNEY_NEO4J_HEAP", "lots"),
        ("JOURNEY_NEO4J_HEAP", "8m"),
        ("JOURNEY_NEO4J_PAGE_CACHE", "256"),
        ("JOURNEY_POSTGRES_OPTIONS", "-c fsync"),
    ],
)
def test_a_wrong_setting_stops_the_start_by_name(home, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(StackError, match=variable):
        stores.up(home, print)


def test_the_cap_on_transactions_grows_with_the_heap(monkeypatch):
    monkeypatch.setenv("JOURNEY_NEO4J_HEAP", "2G")
    monkeypatch.setenv("JOURNEY_NEO4J_PAGE_CACHE", "1g")
    conf = tuning.neo4j(tuning.Neo4jMemory.from_environment())
    assert conf["dbms.memory.transaction.total.max"] == "640m"
    assert conf["server.memory.pagecache.size"] == "1024m"


def test_importing_the_stack_loads_no_client_library():
    code = "import sys, journey_stack.stores; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "journey_stack.native.jars" in loaded
    assert not loaded & {"rattler", "aiokafka", "neo4j", "asyncpg", "cryptography"}

"""The real servers, in a home of their own."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess

import asyncpg
import neo4j
import psutil
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from journey_stack import addresses, ports, stores
from journey_stack.errors import StackError
from journey_stack.home import Home
from journey_stack.native import unprivileged
from journey_stack.probes import Probe

pytestmark = pytest.mark.stack


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("stack") / "hôme folder")
    yield home
    stores.down(home)


@pytest.fixture
def settings(home):
    return stores.up(home, print)


@pytest.fixture
def second_home(tmp_path, settings, monkeypatch):
    """Has a PostgreSQL of its own and borrows the rest, which keeps it quick to start."""
    for variable in (*addresses.VARIABLES["kafka"], *addresses.VARIABLES["neo4j"]):
        monkeypatch.setenv(variable, settings[variable])
    home = Home(tmp_path / "second hôme")
    yield home
    stores.down(home)


def pids(home):
    return {store.name: store.pid for store in stores.status(home)}


async def sql(settings, statement):
    connection = await asyncpg.connect(settings["JOURNEY_POSTGRES_ADMIN_URL"])
    try:
        return await connection.fetchval(statement)
    finally:
        connection.terminate()


def cypher(settings, query):
    auth = (settings["JOURNEY_NEO4J_USER"], settings["JOURNEY_NEO4J_PASSWORD"])
    with neo4j.GraphDatabase.driver(settings["JOURNEY_NEO4J_URL"], auth=auth) as driver:
        return [record[0] for record in driver.execute_query(query).records]


def kafka(settings):
    return {
        "bootstrap_servers": settings["JOURNEY_KAFKA_SERVERS"],
        "security_protocol": "SASL_PLAINTEXT",
        "sasl_plain_username": settings["JOURNEY_KAFKA_USER"],
        "sasl_plain_password": settings["JOURNEY_KAFKA_PASSWORD"],
    }


async def test_the_stores_answer_on_loopback_only_and_want_their_passwords(home, settings, caplog):
    await sql(settings, "CREATE EXTENSION vector")
    assert await sql(settings, "SELECT '[0,3]'::vector <-> '[4,0]'") == 5
    for store in stores.status(home):
        process, password = psutil.Process(store.pid), addresses.password(home, store.name)
        listening = {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
        assert {ip.removeprefix("::ffff:") for ip in listening} == {ports.LOOPBACK}
        assert password not in " ".join([*process.cmdline(), store.address])
        wrong = addresses.settings(store.name, home.remembered_port(store.name), "wrong")
        assert not await asyncio.to_thread(Probe(store.name, wrong))
    assert caplog.records == []
    assert 200e6 < sum(store.memory for store in stores.status(home)) < 1.2e9


def test_a_second_up_changes_nothing(home, settings):
    before, lines = pids(home), []
    assert stores.up(home, lines.append) == settings
    assert (pids(home), lines) == (before, [])


async def test_after_sigkill_all_come_back_on_their_ports_with_their_data(home, settings):
    await sql(settings, "CREATE TABLE kept AS SELECT 'row' AS word")
    cypher(settings, "CREATE (:Kept {word: 'node'})")
    admin = AIOKafkaAdminClient(**kafka(settings))
    await admin.start()
    await admin.create_topics([NewTopic("kept", 3, 1)])
    await admin.close()
    async with AIOKafkaProducer(**kafka(settings)) as producer:
        await producer.send_and_wait("kept", b"event")
    # A backend that can't notice that its server has died.
    stuck = await asyncpg.connect(settings["JOURNEY_POSTGRES_ADMIN_URL"])
    os.kill(stuck.get_server_pid(), signal.SIGSTOP)
    stuck.terminate()

    for pid in pids(home).values():
        os.kill(pid, signal.SIGKILL)

    assert stores.up(home, print) == settings
    assert await sql(settings, "SELECT word FROM kept") == "row"
    assert cypher(settings, "MATCH (n:Kept) RETURN n.word") == ["node"]
    consumer = AIOKafkaConsumer("kept", auto_offset_reset="earliest", **kafka(settings))
    async with consumer, asyncio.timeout(60):
        assert (await consumer.getone()).value == b"event"


def test_neo4j_alone_starts_again_once_its_data_is_gone(home, settings, monkeypatch):
    # As a test run does, for its services. The stores are still the home's own.
    for variable, value in settings.items():
        monkeypatch.setenv(variable, value)
    cypher(settings, "CREATE (:Doomed)")
    before = pids(home)
    shutil.rmtree(home.path / "neo4j" / "data")
    assert stores.up(home, print) == settings
    assert cypher(settings, "MATCH (n) RETURN count(n)") == [0]
    assert [name for name, pid in pids(home).items() if pid != before[name]] == ["neo4j"]


async def test_a_second_home_runs_beside_the_first_and_moves_off_a_taken_port(
    settings, second_home
):
    await sql(stores.up(second_home, print), "CREATE TABLE mine AS SELECT 2 AS home")
    stores.stop_store(second_home, "postgres", kill=True)
    taken = second_home.remembered_port("postgres")
    with socket.create_server((ports.LOOPBACK, taken)):
        assert await sql(stores.up(second_home, print), "SELECT home FROM mine") == 2
    assert second_home.remembered_port("postgres") != taken
    stores.down(second_home)
    assert pids(second_home)["postgres"] is None
    assert await sql(settings, "SELECT to_regclass('mine')") is None


def test_a_store_that_cannot_start_says_why(second_home):
    stores.up(second_home, print)
    stores.stop_store(second_home, "postgres")
    (second_home.path / "postgres" / "data" / "postgresql.auto.conf").write_text("nonsense = 1")
    with pytest.raises(StackError, match=r"(?s)PostgreSQL stopped.*\"nonsense\""):
        stores.up(second_home, print)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
async def test_where_namespaces_are_forbidden_root_runs_postgres_as_nobody(
    second_home, monkeypatch
):
    trial = [*unprivileged.AS_NOBODY.wrapper, "true"]
    if not shutil.which("setpriv") or await asyncio.to_thread(subprocess.call, trial):
        pytest.skip("setpriv does not work here")
    with monkeypatch.context() as forbidden:
        forbidden.setattr(unprivileged, "IN_A_NAMESPACE", unprivileged.RunAs(("false",), 0))
        settings = stores.up(second_home, print)
    assert psutil.Process(pids(second_home)["postgres"]).uids().real == unprivileged.NOBODY
    await sql(settings, "CREATE EXTENSION vector")
    stores.down(second_home)
    assert await sql(stores.up(second_home, print), "SELECT vector_dims('[1,2]'::vector)") == 2

"""The real services in real processes, with a database and topics of their own."""

import json
import os
import secrets
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import urlsplit

import asyncpg
import httpx2
import neo4j

from journey_cli.local.wiring import wire
from journey_cli.operator.services import chosen_services, download_for, prepare_stores
from journey_runtime.kafka.client import Kafka
from journey_runtime.registry import load_service, service_names
from journey_runtime.service import schema_of
from journey_runtime.settings import KafkaSettings, load_settings, variable
from journey_stack import processes
from journey_stack.home import Home
from tests.deploy import compose
from tests.harness import fork_server
from tests.harness.topics import Topics
from tests.harness.waiting import run, run_with_connections

JOURNEY = [sys.executable, "-m", "journey_cli"]

# Every test signs in from the same address.
_FOR_TESTS = {
    "JOURNEY_INSTANCE": "test",
    "JOURNEY_TRIES_PER_CLIENT": "1000000",
    "JOURNEY_SETTLING_SECONDS": "0.05",
    "JOURNEY_QUIET_SECONDS": "86400",
    "JOURNEY_PASSWORD_MEMORY_MB": "1",
    # A busy machine's stalls must not lengthen exams.
    "JOURNEY_OUTAGE_SECONDS": "30",
}
# Compose has a Kafka to itself, and the image says where to listen.
_OF_A_CORNER = "JOURNEY_KAFKA_PREFIX", "JOURNEY_KAFKA_PARTITIONS", "JOURNEY_LISTEN"


def outside_environment():
    """Without the developer's own settings, and above all without their paid keys."""
    kept = ("JOURNEY_CACHE", "JOURNEY_STACK", "JOURNEY_JAVA_OPTIONS", "JOURNEY_POSTGRES_OPTIONS")
    return {k: v for k, v in os.environ.items() if not k.startswith("JOURNEY_") or k in kept}


async def query(url, statement, *arguments):
    db = await asyncpg.connect(url)
    try:
        return [dict(row) for row in await db.fetch(statement, *arguments)]
    finally:
        await db.close()


@contextmanager
def own_corner(stores):
    """The stores' settings, narrowed to a new database and a new topic prefix."""
    name = f"test_{secrets.token_hex(4)}"
    server = stores["JOURNEY_POSTGRES_ADMIN_URL"]
    run(query(server, f"CREATE DATABASE {name}"))
    corner = stores | {
        "JOURNEY_POSTGRES_ADMIN_URL": urlsplit(server)._replace(path=f"/{name}").geturl(),
        "JOURNEY_KAFKA_PREFIX": f"{name}.",
        "JOURNEY_KAFKA_PARTITIONS": "2",
    }
    try:
        yield corner
    finally:
        run(_drop(server, name, Kafka(load_settings(KafkaSettings, corner))))


async def _drop(server, name, kafka):
    await query(server, f"DROP DATABASE {name} WITH (FORCE)")
    for role in await query(server, "SELECT rolname FROM pg_roles WHERE rolname ^@ $1", name):
        await query(server, f"DROP ROLE {role['rolname']}")
    async with kafka.admin() as admin:
        await admin.delete_topics([t for t in await admin.list_topics() if t.startswith(name)])


class Installation:
    # Benchmarks and fuzzing measure whole processes, so only pytest turns this on.
    forks = False

    def __init__(self, corner, folder, services=None, **extra):
        """It has only the given services, or else all."""
        self.home = Home(folder)
        self.services = list(services or service_names())
        listens = {name: f"127.0.0.1:{self.home.port(name)}" for name in self.services}
        self._own_settings = (
            _FOR_TESTS | {"JOURNEY_WITHDRAWALS": str(self.home.path / "withdrawals")} | extra
        )
        self.settings = wire(self.home, corner, listens) | self._own_settings
        self.url = self.settings["JOURNEY_URL"]
        self.urls = json.loads(self.settings["JOURNEY_SERVICE_URLS"])
        self.admin_url = self.settings["JOURNEY_POSTGRES_ADMIN_URL"]
        self.topics = Topics(load_settings(KafkaSettings, self.settings), self.services)
        self.http = httpx2.Client(timeout=60, trust_env=False)
        self._started, self._idle = set(), []

    def __enter__(self):
        services = chosen_services(self.services)
        download_for(services, print)
        with ThreadPoolExecutor(1) as thread:
            thread.submit(prepare_stores, services, self.settings).result()
        return self

    def __exit__(self, *_):
        self.stop(*self._started)
        self.http.close()
        run_with_connections(self._disconnect())
        if "graph" in vars(self):
            self.graph.close()

    def environment(self, **changes):
        return (
            outside_environment() | {"JOURNEY_HOME": str(self.home.path)} | self.settings | changes
        )

    def as_deployed(self, name):
        """The command that Compose gives a service, and only the variables that it gives."""
        container = compose.as_written()[name]
        own = {
            key: self.settings.get(key.replace("JOURNEY", variable("", name), 1))
            or self.settings.get(key, "")
            for key in [*container["environment"], *_OF_A_CORNER]
        }
        return container["command"], outside_environment() | own | self._own_settings

    def launch(self, name, replica="", **changes):
        """It does not wait. A further replica gets a port of its own, which nobody calls."""
        if name == "all":
            command = ["run", *self.services]
            environment = self.environment(JOURNEY_POSTGRES_ADMIN_URL="")
        else:
            command, environment = self.as_deployed(name)
            environment["JOURNEY_HOME"] = str(self.home.path)
        if replica:
            address = f"127.0.0.1:{self.home.port(name + replica)}"
            environment |= {"JOURNEY_LISTEN": address, "JOURNEY_INSTANCE": f"test{replica}"}
        self._start_process(name + replica, command, environment | changes)

    def _start_process(self, name, command, environment):
        if self.forks:
            fork_server.start(self.home, name, command, environment)
        else:
            processes.start(self.home, name, [*JOURNEY, *command], environment)
        self._started.add(name)

    def start(self, *names, **changes):
        """Each name, or "all", in a process of its own. Those that run already are left alone."""
        for name in names:
            if not processes.running(self.home, name):
                self.launch(name, **changes)
        for name in names:
            wanted = self.services if name == "all" else [name]
            ready = lambda wanted=wanted: all(map(self.is_ready, wanted))  # noqa: E731
            processes.wait_until_ready(self.home, name, ready, 180)

    def start_all_but(self, *apart, **changes):
        """The other services share one process."""
        others = [name for name in self.services if name not in apart]
        environment = self.environment(**changes, JOURNEY_POSTGRES_ADMIN_URL="")
        self._start_process("others", ["run", *others], environment)
        processes.wait_until_ready(
            self.home, "others", lambda: all(map(self.is_ready, others)), 180
        )

    def stop(self, *names):
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda name: processes.stop(self.home, name), names))

    def kill(self, name):
        assert processes.running(self.home, name)
        processes.stop(self.home, name, signal.SIGKILL)

    def end_leases(self, name):
        """Those of a killed service's jobs, which then need not be waited out."""
        if load_service(name).migrations:
            jobs = f"{schema_of(name)}.jobs"
            self.sql(f"UPDATE {jobs} SET due_at = now() WHERE lease IS NOT NULL")

    def is_ready(self, name):
        try:
            return self.http.get(f"{self.urls[name]}/readyz").status_code == 200
        except httpx2.TransportError:
            return False

    def log(self, name):
        return self.home.log_file(name).read_text()

    def journey(self, *arguments, stdin=None, **changes):
        environment = self.environment(**changes)
        if self.forks:
            return fork_server.run(arguments, environment, stdin)
        command = [*JOURNEY, *map(str, arguments)]
        return subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True)

    @contextmanager
    def command(self, *arguments):
        """One that runs beside the test."""
        command, pipe = [*JOURNEY, *map(str, arguments)], subprocess.PIPE
        options = {"env": self.environment(), "stdout": pipe, "stderr": pipe, "text": True}
        with subprocess.Popen(command, **options) as running:
            try:
                yield running
            finally:
                running.kill()

    def sql(self, statement, *arguments):
        """As the superuser, past row-level security."""
        return run_with_connections(self._query(statement, arguments))

    async def _query(self, statement, arguments):
        self._idle = [each for each in self._idle if not each.is_closed()]
        db = self._idle.pop() if self._idle else None
        db = db or await asyncpg.connect(self.admin_url, statement_cache_size=0)
        try:
            return [dict(row) for row in await db.fetch(statement, *arguments)]
        finally:
            self._idle.append(db)

    async def _disconnect(self):
        for db in self._idle:
            db.terminate()
        await self.topics.disconnect()

    def count(self, rows, *arguments):
        return self.sql(f"SELECT count(*) FROM {rows}", *arguments)[0]["count"]

    @cached_property
    def graph(self):
        return graph_driver(self.settings)

    def cypher(self, statement, **parameters):
        return [record.data() for record in self.graph.execute_query(statement, parameters).records]


def graph_driver(settings):
    sign_in = settings["JOURNEY_NEO4J_USER"], settings["JOURNEY_NEO4J_PASSWORD"]
    return neo4j.GraphDatabase.driver(
        settings["JOURNEY_NEO4J_URL"], auth=sign_in, notifications_min_severity="OFF"
    )

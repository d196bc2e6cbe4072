"""Each of the chart's pods as a process, with its command and its variables and no others."""

import json
import os
import subprocess
from contextlib import contextmanager

import httpx2
import pytest

from journey_runtime import Unavailable
from journey_runtime.kafka.client import Kafka
from journey_runtime.registry import service_names
from journey_runtime.settings import KafkaSettings, load_settings
from journey_stack import processes
from journey_stack.home import Home
from tests.deploy.chart import container_of, environment_of, generated_secret, rendered
from tests.deploy.managed import Managed
from tests.harness.installation import JOURNEY
from tests.harness.waiting import run

pytestmark = [pytest.mark.managed, pytest.mark.timeout(900)]


class Release:
    def __init__(self, managed, database):
        self._home, self._certificate = managed.home, managed.certificate
        self._listens = {name: f"127.0.0.1:{self._home.port(name)}" for name in service_names()}
        self.urls = {name: f"http://{address}" for name, address in self._listens.items()}
        secret, values = managed.new_database(database)
        self._held = {"journey": generated_secret(), "journey-stores": secret}
        chart = rendered(**values, elsewhere=self.urls)
        self._pods = chart["Deployment"] | chart["Job"]

    def environment(self, pod):
        """What the image sets, and the pod's own with its mounted file in another place."""
        image = {name: os.environ[name] for name in ("PATH", "HOME")}
        image |= {"JOURNEY_HOME": str(self._home.path / "unused")}
        image |= {"JOURNEY_CACHE": os.environ.get("JOURNEY_CACHE", "")}
        given = environment_of(self._pods[pod], self._held)
        given = {k: v.replace("/etc/journey/ca.crt", self._certificate) for k, v in given.items()}
        return image | given | {"JOURNEY_LISTEN": self._listens.get(pod, "")}

    def command(self, pod, *arguments):
        return [*JOURNEY, *map(str, arguments or container_of(self._pods[pod])["args"])]

    def journey(self, *arguments, pod="operator"):
        command, environment = self.command(pod, *arguments), self.environment(pod)
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    @contextmanager
    def running(self):
        try:
            for name in self.urls:
                processes.start(self._home, name, self.command(name), self.environment(name))
            for name in self.urls:
                processes.wait_until_ready(self._home, name, lambda n=name: self._is_ready(n), 120)
            yield
        finally:
            for name in self.urls:
                processes.stop(self._home, name)

    def _is_ready(self, name):
        try:
            return httpx2.get(f"{self.urls[name]}/readyz", trust_env=False).is_success
        except httpx2.TransportError:
            return False


def test_the_demo_a_backup_and_a_restore_work_with_the_least_rights(tmp_path):
    with Managed(Home(tmp_path / "home")).running() as managed:
        first, file = Release(managed, "first"), tmp_path / "backup.zip"
        managed.grant(first.journey("topics", "apply", "--dry-run", "--json")["acls"])
        first.journey(pod="migrate")
        assert first.journey("topics", "apply", "--json")["differences"] == []
        with first.running():
            demo = first.journey("demo", "--deployed", "--json")
            assert demo["chain"]["complete"]
            assert first.journey("graph", "verify", "--wait", 60, "--json")["matches"]
            assert "All is working" in first.journey("doctor")
            assert first.journey("backup", file, "--json")["files"] == 2

        async def forge_a_decision():
            given = first.environment("embed") | {"JOURNEY_KAFKA_CA_FILE": managed.certificate}
            kafka = Kafka(load_settings(KafkaSettings, given))
            try:
                await kafka.send_raw([("journey.task.decided.v1", "key", b"{}", [])])
            finally:
                await kafka.close()

        with pytest.raises(Unavailable, match="Authorization"):
            run(forge_a_decision())

        # The database is lost, and Kafka and Neo4j live on.
        second = Release(managed, "second")
        command, pipe = second.command("operator", "restore", file), subprocess.PIPE
        options = {"env": second.environment("operator"), "stdout": pipe, "stderr": pipe}
        with subprocess.Popen(command, text=True, **options) as restoring:
            told = []
            assert any(told.append(it) or "Start the services" in it for it in restoring.stderr), (
                told
            )
            with second.running():
                assert "No difference" in "".join(restoring.communicate())
                assert "All is working" in second.journey("doctor")
                with httpx2.Client(base_url=second.urls["gateway"], trust_env=False) as client:
                    session = client.post("/v1/tokens", json=demo["people"]["teacher"]).json()
                    client.headers["Authorization"] = f"Bearer {session['access_token']}"
                    assert (
                        client.get(f"/v1/items/{demo['item']['id']}").json()["status"] == "approved"
                    )
                    assert client.get("/v1/search", params={"q": "digoxin"}).json()["items"]

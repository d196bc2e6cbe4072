"""A home's stores as containers, through the `docker` command."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence

from journey_stack import addresses, containers
from journey_stack.errors import StackError
from journey_stack.home import Home
from journey_stack.logs import tail
from journey_stack.parallel import for_each
from journey_stack.ports import LOOPBACK
from journey_stack.store_backend import Report, ResourceUsage, Way

UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "kB": 10**3, "MB": 10**6, "GB": 10**9}


def engine_answers() -> bool:
    try:
        return _docker("version", "--format", "{{.Server.Os}}", timeout=10) == "linux"
    except StackError:
        return False


class DockerStores:
    way: Way = "docker"

    def __init__(self, home: Home) -> None:
        self._home = home

    def install(self, names: Sequence[str], report: Report) -> None:
        if not engine_answers():
            raise StackError(
                "No Docker engine answers. Start Docker, or run without it by setting "
                "JOURNEY_STACK=native and a new JOURNEY_HOME."
            )

        def pull(image: str) -> None:
            if not _docker("images", "--quiet", image):
                report(f"Pulling {image} (once)")
                _docker("pull", "--quiet", image, timeout=None)

        for_each([containers.IMAGES[name] for name in names], pull)

    def start(self, name: str) -> None:
        # A stopped container is replaced, since its port or its settings may have changed.
        self._remove(name)
        port = self._home.port(name)
        container = containers.describe(name, port, addresses.password(self._home, name))
        _docker(
            "run",
            "--detach",
            f"--name={self._label(name)}",
            f"--publish={LOOPBACK}:{port}:{container.inner_port}",
            f"--volume={self._label(name)}:{container.data_folder}",
            f"--shm-size={containers.SHARED_MEMORY}",
            # By name only: docker takes the values from its environment, out of the process list.
            *(f"--env={key}" for key in container.environment),
            container.image,
            *container.command,
            environment=container.environment,
        )

    def on_ready(self, name: str) -> None:
        """The images finish their own first start."""

    def is_running(self, name: str) -> bool:
        return bool(_docker("ps", "--quiet", self._filter(name)))

    def lost_its_data(self, name: str) -> bool:
        return False  # Docker won't remove a volume that is in use.

    def usage(self, name: str) -> ResourceUsage:
        """No pid, because the engine may be in a virtual machine."""
        text = _docker("stats", "--no-stream", "--format={{.MemUsage}}", self._label(name))
        size = re.match(r"([0-9.]+)(\w+)", text)
        if size is None or size[2] not in UNITS:
            return ResourceUsage()
        return ResourceUsage(memory=round(float(size[1]) * UNITS[size[2]]))

    def log_tail(self, name: str) -> str:
        self._save_log(name)
        return tail(self._home.log_file(name))

    def stop(self, name: str, kill: bool) -> None:
        if not kill and self.is_running(name):
            _docker("stop", "-t", "30", self._label(name))
        self._remove(name)

    def wipe_neo4j(self) -> None:
        _docker("volume", "rm", "--force", self._label("neo4j"))

    def _remove(self, name: str) -> None:
        if _docker("ps", "--all", "--quiet", self._filter(name)):
            self._save_log(name)
            # This takes the image's unnamed volumes with it and leaves the named one.
            _docker("rm", "--force", "--volumes", self._label(name))

    def _save_log(self, name: str) -> None:
        with self._home.log_file(name).open("wb") as log:
            argv = ["docker", "logs", "--tail=1000", self._label(name)]
            subprocess.run(argv, stdout=log, stderr=log, check=False)

    def _label(self, name: str) -> str:
        # Not from the path: a home made anew there has other passwords than the old volumes.
        return f"journey-{self._home.secret('docker-id')[:12]}-{name}"

    def _filter(self, name: str) -> str:
        return f"--filter=name={self._label(name)}"


def _docker(
    *arguments: str, environment: Mapping[str, str] | None = None, timeout: float | None = 120
) -> str:
    cure = "Check that Docker is running and that this user may use it."
    try:
        done = subprocess.run(
            ["docker", *arguments],
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise StackError(f"`docker {arguments[0]}` failed: {error}\n{cure}") from error
    if done.returncode != 0:
        raise StackError(f"`docker {arguments[0]}` failed: {done.stderr.strip()}\n{cure}")
    return done.stdout.strip()

"""PostgreSQL with pgvector, on TCP only."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from signal import SIGQUIT

import psutil

from journey_runtime.filesystem import sync_folders
from journey_stack import addresses, processes, tuning
from journey_stack.home import Home
from journey_stack.native import commands, programs, unprivileged
from journey_stack.ports import LOOPBACK


def start(home: Home) -> None:
    identity = unprivileged.identity()
    data = _data(home)
    if not data.exists():
        _create(home, identity)
    # Its pid may be a zombie's or another program's by now, and either would stop the start.
    (data / "postmaster.pid").unlink(missing_ok=True)
    identity.take(data)
    settings = tuning.postgres() | {
        "port": str(home.port("postgres")),
        "cluster_name": _cluster(home),
        "listen_addresses": LOOPBACK,
        "unix_socket_directories": "",
    }
    argv: list[str | Path] = [*identity.wrapper, _program("postgres"), "-D", data]
    argv += [f"--{key}={value}" for key, value in settings.items()]
    processes.start(home, "postgres", argv, env=commands.server_environment())


def end_strays(home: Home) -> None:
    """A busy backend outlives a killed server, and holds on to its shared memory."""
    strays = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "postgres" and _cluster(home) in " ".join(process.cmdline()):
                strays.append(process)
    processes.end(strays, SIGQUIT, grace=10)


def _create(home: Home, identity: unprivileged.RunAs) -> None:
    """Beside the data folder, so that an interrupted initdb leaves nothing that looks like one."""
    draft = home.path / "postgres" / "draft"
    if draft.exists():
        shutil.rmtree(draft)
    password = home.write_private("postgres/password", addresses.password(home, "postgres"))
    draft.mkdir(mode=0o700)
    identity.take(draft)
    argv: list[str | Path] = [
        *identity.wrapper,
        _program("initdb"),
        f"--pgdata={draft}",
        f"--username={addresses.POSTGRES_USER}",
        f"--pwfile={password}",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale-provider=builtin",
        "--locale=C.UTF-8",
        "--no-instructions",
    ]
    try:
        commands.run(
            "create PostgreSQL's data folder",
            argv,
            log=home.log_file("postgres"),
            cwd=home.path,
            env=commands.server_environment(),
        )
    finally:
        password.unlink()
    draft.rename(_data(home))
    sync_folders(draft.parent)


def _cluster(home: Home) -> str:
    """Shows in each backend's title. In a container, even root can't read their working folder."""
    return f"journey-{hashlib.sha256(bytes(home.path)).hexdigest()[:16]}"


def _data(home: Home) -> Path:
    return home.path / "postgres" / "data"


def _program(name: str) -> Path:
    return programs.prefix() / "bin" / name

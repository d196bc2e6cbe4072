"""Neo4j Community, with Bolt only."""

import shutil
from pathlib import Path

from journey_runtime.filesystem import sync_folders
from journey_stack import addresses, processes, tuning
from journey_stack.home import Home
from journey_stack.native import commands, jars, java
from journey_stack.ports import LOOPBACK

FLAGS = (
    # No collector is named. The serial one starts sooner, but pauses seven times as long as G1.
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dlog4j2.disable.jmx=true",
    "-Dfile.encoding=UTF-8",
)
# In the data folder until the server first answers. A store cut off before that may never open.
UNFINISHED = "first-start-unfinished"


def start(home: Home) -> None:
    memory = tuning.Neo4jMemory.from_environment()
    address = f"{LOOPBACK}:{home.port('neo4j')}"
    conf = tuning.neo4j(memory) | {
        "server.default_listen_address": LOOPBACK,
        "server.bolt.listen_address": address,
        "server.bolt.advertised_address": address,
    }
    lines = "".join(f"{key}={value}\n" for key, value in conf.items())
    home.write_private("neo4j/conf/neo4j.conf", lines)
    if (_data(home) / UNFINISHED).exists():
        wipe(home)
    if not has_data(home):
        home.write_private(f"neo4j/data/{UNFINISHED}", "")
        _set_password(home)
    argv = java.command(
        jars.folder("neo4j"),
        *java.server_flags(memory.heap_mb),
        *FLAGS,
        "org.neo4j.server.CommunityEntryPoint",
        f"--home-dir={_folder(home)}",
        f"--config-dir={_folder(home) / 'conf'}",
        "--console-mode",
    )
    processes.start(home, "neo4j", argv, env=_environment(home), cwd=_folder(home))


def has_data(home: Home) -> bool:
    return (_data(home) / "databases" / "system").exists()


def mark_finished(home: Home) -> None:
    (_data(home) / UNFINISHED).unlink(missing_ok=True)
    # Or a power cut could bring the mark back, and the next start would wipe the graph.
    sync_folders(_data(home))


def wipe(home: Home) -> None:
    if _data(home).exists():
        shutil.rmtree(_data(home))


def _set_password(home: Home) -> None:
    # An argument file keeps the password out of the process list.
    password = addresses.password(home, "neo4j")
    arguments = home.write_private(
        "neo4j/password.args", f"org.neo4j.cli.AdminTool dbms set-initial-password -- {password}"
    )
    try:
        commands.run(
            "set Neo4j's password",
            java.command(jars.folder("neo4j"), *java.TOOL_FLAGS, f"@{arguments.name}"),
            log=home.log_file("neo4j"),
            cwd=_folder(home),
            env=_environment(home),
        )
    finally:
        arguments.unlink()


def _folder(home: Home) -> Path:
    return home.path / "neo4j"


def _data(home: Home) -> Path:
    return _folder(home) / "data"


def _environment(home: Home) -> dict[str, str]:
    folder = _folder(home)
    return java.environment() | {"NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder / "conf")}

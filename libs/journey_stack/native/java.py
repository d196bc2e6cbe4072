"""Command lines for the JVM in the cache."""

import os
import sys
from pathlib import Path

from journey_stack.native import commands, programs

# Checking the bytecode of the servers' own released jars takes a fifth of each start.
UNCHECKED = ("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
# For a command that ends within seconds, the optimising compiler only costs time.
TOOL_FLAGS = (*UNCHECKED, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m")


def server_flags(heap_mb: int) -> list[str]:
    own = os.environ.get("JOURNEY_JAVA_OPTIONS", "").split()
    return ["-Xms128m", f"-Xmx{heap_mb}m", "-XX:+ExitOnOutOfMemoryError", *UNCHECKED, *own]


def java_home() -> Path:
    return programs.prefix() / "lib" / "jvm"


def command(jars: Path, *arguments: str) -> list[str | Path]:
    return [java_home() / "bin" / "java", "-cp", jars / "lib" / "*", *arguments]


def variables() -> dict[str, str]:
    # Java reads file names in the locale's encoding: under "C" it can't open one with an accent.
    locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    return {"JAVA_HOME": str(java_home()), "LC_ALL": locale}


def environment() -> dict[str, str]:
    # Without a limit, glibc keeps freed memory in eight arenas for each core.
    return commands.server_environment() | variables() | {"MALLOC_ARENA_MAX": "2"}

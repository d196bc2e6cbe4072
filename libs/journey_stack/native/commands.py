"""Set-up commands that run to their end."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from journey_stack.errors import StackError
from journey_stack.logs import tail


def run(
    purpose: str,
    argv: Sequence[str | Path],
    *,
    log: Path,
    cwd: Path,
    env: Mapping[str, str] | None = None,
    cure: str = "Mend what the log names, then run `journey up` again.",
) -> None:
    with log.open("ab") as output:
        try:
            done = subprocess.run(
                argv,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                check=False,
            )
        except OSError as error:
            raise StackError(
                f"Can't {purpose}: {error}. Set JOURNEY_CACHE to a new folder, "
                "on a disk from which programs may be run."
            ) from error
    if done.returncode != 0:
        raise StackError(f"Can't {purpose}. {cure} {tail(log)}")


def server_environment() -> dict[str, str]:
    """Leaves out the user's keys, and variables such as PGPORT and JAVA_TOOL_OPTIONS."""
    kept = {key: os.environ[key] for key in ("PATH", "HOME", "TMPDIR", "TZ") if key in os.environ}
    return kept | {"LC_ALL": "C"}

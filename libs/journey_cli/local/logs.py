"""journey logs."""

import json as jsonlib
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, TextIO

from cyclopts import Parameter

from journey_cli.errors import BadInput
from journey_cli.local.commands import SERVICES
from journey_runtime.registry import service_names
from journey_runtime.terminal import AsJson, print_json, show
from journey_stack import stores
from journey_stack.home import Home

_POLL_SECONDS = 0.2


def logs(
    name: str = "all",
    /,
    *,
    lines: Annotated[int, Parameter(alias="-n")] = 100,
    follow: Annotated[bool, Parameter(alias="-f", negative="")] = False,
    json: AsJson = False,
) -> None:
    """Show what the services or a store have logged.

    Parameters
    ----------
    name
        A service, or postgres, kafka or neo4j. By default, all the services.
    lines
        How many of the last lines to show.
    follow
        Keep showing new lines. With --json, each is one object.
    """
    known = ["all", *service_names(), *stores.NAMES]
    if name not in known:
        raise BadInput(f"There is no {name!r}. Choose from {', '.join(known)}.")
    file = Home.from_environment().log_file(name if name in stores.NAMES else SERVICES)
    file.touch()
    with file.open(encoding="utf-8", errors="replace") as stream:
        recent = list(deque(_entries(stream, name), max(lines, 0)))
        if json and not follow:
            print_json(recent)
            return
        while True:
            for entry in recent:
                show(jsonlib.dumps(entry) if json else _in_words(entry))
            if not follow:
                return
            time.sleep(_POLL_SECONDS)
            recent = list(_entries(stream, name))


def _entries(stream: TextIO, name: str) -> Iterator[dict[str, Any]]:
    for line in stream:
        entry = {"message": line.rstrip()}
        if line.startswith("{"):
            with suppress(ValueError):
                entry = jsonlib.loads(line)
        if name in ("all", *stores.NAMES) or entry.get("service") == name:
            yield entry


def _in_words(entry: dict[str, Any]) -> str:
    fields = ("time", "level", "service", "message", "error", "trace_id")
    line = "  ".join(str(entry[field]) for field in fields if field in entry)
    return f"{line}\n{entry['stack']}" if "stack" in entry else line

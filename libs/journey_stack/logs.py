"""The end of a log, for error messages."""

import os
from pathlib import Path

TAIL_BYTES = 64_000
TAIL_LINES = 20
LINE_WIDTH = 400


def tail(log: Path) -> str:
    try:
        with log.open("rb") as stream:
            stream.seek(max(0, stream.seek(0, os.SEEK_END) - TAIL_BYTES))
            text = stream.read().decode(errors="replace")
    except FileNotFoundError:
        text = ""
    # One Java stack trace would push its own cause out of view.
    telling = [
        line
        for line in text.splitlines()
        if line.strip() and not line.startswith(("\tat ", "\t..."))
    ]
    if not telling:
        return f"{log} is empty."
    shown = "\n".join(f"  {line[:LINE_WIDTH]}" for line in telling[-TAIL_LINES:])
    return f"The end of {log}:\n{shown}"

"""What commands print. Data goes to stdout, progress to stderr, and users' text stays text."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

from cyclopts import Parameter
from pydantic_core import to_json
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

# A flag that is off unless it is given.
Switch = Annotated[bool, Parameter(negative="", show_default=False)]
AsJson = Annotated[Switch, Parameter(help="Print JSON.")]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# One console, so that notes appear above the bars and not through them.
_progress = Console(stderr=True)


def plain(text: object, style: str = "") -> Text:
    """Neither markup nor terminal escapes."""
    return Text(_CONTROL.sub("\ufffd", str(text)), style)


def show(text: object = "", style: str = "") -> None:
    Console().print(plain(text, style), soft_wrap=True)


def note(text: object, style: str = "") -> None:
    _progress.print(plain(text, style), soft_wrap=True)


def print_json(data: object) -> None:
    sys.stdout.buffer.write(to_json(data, indent=2) + b"\n")
    sys.stdout.flush()


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        table.add_column(column, overflow="fold")
    for row in rows:
        table.add_row(*(plain("" if cell is None else cell) for cell in row))
    Console().print(table)


def progress_bars() -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=_progress,
        transient=True,
        disable=not _progress.is_terminal,
        redirect_stdout=False,
    )

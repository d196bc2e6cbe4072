"""Pages made from a template beside this file, and the tables that go in them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template


def fill(template: str, **parts: str) -> str:
    text = Path(__file__).with_name(template).read_text(encoding="utf-8")
    notice = f"<!-- Written by `make generated`, from the code and tools/generated/{template}. -->"
    return f"{notice}\n\n{Template(text).substitute(parts)}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")

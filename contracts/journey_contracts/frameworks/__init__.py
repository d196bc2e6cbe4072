"""The editions of the frameworks that this release holds. Each is a data file here."""

import tomllib
from functools import cache
from importlib.resources import files

from journey_contracts.base import Model

SHIPPED = ("usmle", "lcme", "acgme", "aamc", "ume", "epa", "bloom", "miller")


class FrameworkEntry(Model):
    label: str
    """Its label in the graph, such as LCME_Element."""
    code: str
    title: str = ""
    parent: str | None = None
    """The code of the group that it is in."""


class Step1Weight(Model):
    """The share of Step 1 items that some entries have together, in percent."""

    label: str
    codes: tuple[str, ...]
    low: int
    high: int


class Edition(Model):
    framework: str
    name: str
    edition: str
    source: str
    entries: tuple[FrameworkEntry, ...]
    weights: tuple[Step1Weight, ...] = ()

    def labelled(self, label: str) -> dict[str, FrameworkEntry]:
        return {entry.code: entry for entry in self.entries if entry.label == label}


@cache
def shipped(framework: str) -> Edition:
    held = tomllib.loads(files(__name__).joinpath(f"{framework}.toml").read_text("utf-8"))
    entries = [
        FrameworkEntry(label=label, code=code, **entry)
        for label, by_code in held["entries"].items()
        for code, entry in by_code.items()
    ]
    return Edition.model_validate(held | {"framework": framework, "entries": entries})

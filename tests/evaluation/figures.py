from typing import NamedTuple


class Figure(NamedTuple):
    title: str
    measured: str
    target: str = ""
    met: bool | None = None


def share(title, part, whole, at_least=None):
    measured = f"{part / whole:.1%} ({part:,} of {whole:,})"
    if at_least is None:
        return Figure(title, measured)
    return Figure(title, measured, f"at least {at_least:.0%}", part / whole >= at_least)

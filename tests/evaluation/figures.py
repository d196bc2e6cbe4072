from typing import NamedTuple

from journey_runtime.terminal import print_table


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


def print_figures(figures):
    """Gives the exit status."""
    verdicts = {True: "met", False: "MISSED", None: ""}
    rows = [(*figure[:-1], verdicts[figure.met]) for figure in figures]
    print_table(("Figure", "Measured", "Target", ""), rows)
    return 1 if any(figure.met is False for figure in figures) else 0

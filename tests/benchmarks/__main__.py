"""Each figure beside its floor from the same run. Exits with 1 if one misses its target."""

import os
import platform
import sys
import tempfile
from pathlib import Path
from statistics import median

import uvloop

from journey_runtime.observability.logs import log_as_json
from journey_runtime.terminal import note, print_table, show
from tests.benchmarks import (
    bank,
    calibration,
    events,
    footprint,
    generation,
    graph,
    hetionet,
    insights,
    lectures,
    parsing,
    reading,
    review,
    revocation,
    scale,
    search,
    students,
    web,
)
from tests.harness.collector import Collector
from tests.harness.installation import own_corner
from tests.harness.stores import any_stores

ROUNDS = 3


def measured(stores, title, measure, *arguments, **settings):
    with own_corner(stores) as corner, tempfile.TemporaryDirectory() as folder:
        value = uvloop.run(measure(corner | settings, Path(folder), *arguments))
    note(f"  {title}: {value:,.1f}")
    return value


def in_turn(stores, **contenders):
    """One round warms the servers up. Gives the median of the rest, in which all take turns."""
    rounds = {name: [] for name in contenders}
    for _ in range(1 + ROUNDS):
        for name, (measure, settings) in contenders.items():
            rounds[name].append(measured(stores, name, measure, **settings))
    return {name: median(values[1:]) for name, values in rounds.items()}


def rate(title, ours, floor, has_target=True):
    target = ("at least 0.5", ours >= floor / 2) if has_target else ("", None)
    return title, f"{ours:,.0f}", f"{floor:,.0f}", f"{ours / floor:.2f}", *target


def event_rows(stores):
    note("Events per second")
    with Collector() as collector:
        rates = in_turn(
            stores,
            floor=(events.bare_throughput, {}),
            runtime=(events.runtime_throughput, {}),
            traced=(events.runtime_throughput, {"JOURNEY_OTLP_ENDPOINT": collector.url}),
        )
    yield rate("Events/s through inbox, outbox, Kafka", rates["runtime"], rates["floor"])
    yield rate("  while exporting traces", rates["traced"], rates["floor"])


def graph_rows(stores):
    note("Edges per second")
    rates = in_turn(
        stores,
        floor=(graph.raw_merge, {}),
        new=(graph.writer_new, {}),
        replacing=(graph.writer_replacing, {}),
    )
    yield rate("Edges/s through graph-writer", rates["new"], rates["floor"])
    yield rate("  replacing earlier patches", rates["replacing"], rates["floor"], has_target=False)


def latency_rows(stores):
    note("One hop's idle latency, p90 in ms")
    floor = measured(stores, "floor", events.bare_latency)
    ours = measured(stores, "runtime", events.runtime_latency)
    figures = f"{ours:.1f}", f"{floor:.1f}", f"{ours / floor:.2f}"
    yield "One idle hop, p90 in ms", *figures, "under 25 ms", ours < 25


def main(chosen):
    log_as_json("error")
    on_stores = {
        "events": event_rows,
        "graph": graph_rows,
        "latency": latency_rows,
        "search": search.rows,
        "review": review.rows,
        "lectures": lectures.rows,
        "bank": bank.rows,
        "generation": generation.rows,
        "students": students.rows,
    }
    on_their_own = {
        "hetionet": hetionet.rows,
        "insights": insights.rows,
        "backlog": students.backlog_rows,
        "web": web.rows,
        "reading": reading.rows,
        "revocation": revocation.rows,
        "footprint": footprint.rows,
        "scale": scale.rows,
        "scale-search": scale.search_rows,
    }
    parts = [*on_stores, "parsing", "calibration", *on_their_own]
    if unknown := set(chosen) - set(parts):
        note(f"There is no part {min(unknown)!r}. Choose from {', '.join(parts)}.")
        return 2
    chosen = chosen or parts
    # First, while no server takes any of the machine.
    rows = list(parsing.rows()) if "parsing" in chosen else []
    rows += calibration.rows() if "calibration" in chosen else []
    if wanted := [name for name in chosen if name in on_stores]:
        with any_stores() as stores:
            rows += [row for name in wanted for row in on_stores[name](stores)]
    rows += [row for name, measure in on_their_own.items() if name in chosen for row in measure()]
    verdicts = {True: "met", False: "MISSED", None: ""}
    columns = ("Figure", "Ours", "Floor", "Ratio", "Target", "")
    print_table(columns, [(*row[:-1], verdicts[row[-1]]) for row in rows])
    show(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    return 1 if any(row[-1] is False for row in rows) else 0


sys.exit(main(sys.argv[1:]))

"""journey graph verify, and journey graph rebuild."""

import os
from functools import partial
from typing import Annotated

from cyclopts import App, Parameter
from rich.progress import Progress

from journey_graph.connection import Graph, connect_to_graph
from journey_runtime import Runtime
from journey_runtime.replica import Replica
from journey_runtime.terminal import AsJson, print_json, progress_bars, show
from journey_sync_retry import rebuilding, verifying
from journey_sync_retry.service import service

app = App(name="graph", help="Check Neo4j against Postgres, or rebuild it.")

Patience = Annotated[
    float, Parameter(help="Seconds to wait for patches that are on their way and not moving.")
]


@app.command
async def verify(*, wait: Patience = 10, json: AsJson = False) -> int:
    """Compare every node and edge with Postgres. Exits with 1 if they differ."""
    return await _run(rebuild=False, patience=wait, json=json)


@app.command
async def rebuild(*, wait: Patience = 60, json: AsJson = False) -> int:
    """Empty the graph, write it again from Postgres, and verify it. The services must be up."""
    return await _run(rebuild=True, patience=wait, json=json)


async def _run(rebuild: bool, patience: float, json: bool) -> int:
    async with (
        Replica(service, service.load_settings(os.environ)) as runtime,
        connect_to_graph(runtime.deps.settings) as graph,
    ):
        await runtime.open()
        with progress_bars() as bars:
            total = await rebuilding.count_patches(runtime)
            if rebuild:
                sending = bars.add_task("Sending patches", total=total)
                await rebuilding.replay(runtime, partial(bars.advance, sending))
            result = await _verify(runtime, graph, bars, total, patience)
    if json:
        print_json(result)
    else:
        _describe(result)
    return 0 if result.matches else 1


async def _verify(
    runtime: Runtime, graph: Graph, bars: Progress, total: int, patience: float
) -> verifying.Verification:
    writing = bars.add_task("Waiting for graph-writer", total=total)
    async with runtime.database.connection() as db:
        began = await db.fetchval("SELECT now()")
    await rebuilding.wait_for_pending(
        runtime, began, patience, lambda pending: bars.update(writing, completed=total - pending)
    )
    comparing = bars.add_task("Comparing", total=2 * total)
    return await verifying.verify(runtime.database, graph, began, partial(bars.advance, comparing))


def _describe(result: verifying.Verification) -> None:
    for difference in result.differences:
        show(difference.aggregate, style="bold")
        for how in ("missing", "unexpected", "changed"):
            for element in getattr(difference, how)[:10]:
                show(f"  {how}: {element}")
    if result.matches:
        show(f"No difference: the graph matches Postgres in all {result.aggregates:,} aggregates.")
        return
    show(
        f"Aggregates that differ: {result.differing:,} of {result.aggregates:,} "
        f"({result.pending:,} pending, {result.failed:,} failed)."
    )
    show("If graph-writer is up and has caught up, `journey graph rebuild` mends this.")

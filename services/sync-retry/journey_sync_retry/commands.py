"""journey graph verify, and journey graph rebuild."""

import os
from functools import partial
from typing import Annotated, cast

from cyclopts import App, Parameter
from rich.progress import Progress

from journey_graph.connection import Graph, connect_to_graph
from journey_runtime.postgres.database import Database
from journey_runtime.replica import Replica
from journey_runtime.terminal import AsJson, print_json, progress_bars, show
from journey_sync_retry import store
from journey_sync_retry.deps import SyncRetrySettings
from journey_sync_retry.drift import verification
from journey_sync_retry.rebuild import rebuild_graph, wait_for_pending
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
    settings = cast(SyncRetrySettings, service.load_settings(os.environ))
    async with Replica(service, settings) as runtime, connect_to_graph(settings) as graph:
        await runtime.open()
        with progress_bars() as bars:
            total = await store.count_patches(runtime.database)
            if rebuild:
                sending = bars.add_task("Sending patches", total=total)
                await rebuild_graph(runtime, partial(bars.advance, sending))
            result = await _verify(runtime.database, graph, bars, total, patience)
    if json:
        print_json(result)
    else:
        _describe(result)
    return 0 if result.matches else 1


async def _verify(
    database: Database, graph: Graph, bars: Progress, total: int, patience: float
) -> verification.Verification:
    writing = bars.add_task("Waiting for graph-writer", total=total)
    async with database.connection() as db:
        began = await store.seconds_ago(db)
    await wait_for_pending(
        database, began, patience, lambda pending: bars.update(writing, completed=total - pending)
    )
    comparing = bars.add_task("Comparing", total=2 * total)
    return await verification.verify(database, graph, began, partial(bars.advance, comparing))


def _describe(result: verification.Verification) -> None:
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

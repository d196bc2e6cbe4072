"""Sends again what graph-writer should have acknowledged by now, and did not.

graph-writer has no outbox, so this is also what replaces an acknowledgement that Kafka has lost.
"""

import asyncio
import logging
from datetime import datetime
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.graph import BulkPatchIssued, PatchesApplied, PatchIssued, PatchRefused
from journey_runtime import Runtime
from journey_runtime.work import patch_event
from journey_sync_retry.deps import Deps
from journey_sync_retry.handlers import report_failure
from journey_sync_retry.store import PAGE, SyncTable, seconds_ago, sync_tables

log = logging.getLogger(__name__)


async def resend_main_lane(runtime: Runtime[Deps]) -> None:
    await _sweep_for_ever(runtime, PatchIssued)


async def resend_bulk_lane(runtime: Runtime[Deps]) -> None:
    await _sweep_for_ever(runtime, BulkPatchIssued)


async def _sweep_for_ever(runtime: Runtime[Deps], kind: type[PatchIssued]) -> None:
    patience = runtime.deps.settings.resend_after_seconds
    while True:
        await asyncio.sleep(min(30, patience / 2))
        await _sweep(runtime, kind, patience)


async def _sweep(runtime: Runtime[Deps], kind: type[PatchIssued], patience: float) -> None:
    bulk = kind is BulkPatchIssued
    async with runtime.database.connection() as db:
        sent = await seconds_ago(db, patience)
        overdue = [
            (table, institution)
            for table in await sync_tables(db)
            for institution in await table.overdue_institutions(db, bulk, sent)
        ]
    if not overdue:
        return
    # A patch or its answer that is merely queued is not lost.
    await wait_until_handled(runtime, "graph-writer", kind)
    await wait_until_handled(runtime, runtime.name, PatchesApplied, PatchRefused)
    for table, institution in overdue:
        await _resend(runtime, table, institution, bulk, sent)


async def _resend(
    runtime: Runtime[Deps], table: SyncTable, institution: UUID, bulk: bool, sent: datetime
) -> None:
    most = runtime.deps.settings.most_resends
    reason = f"graph-writer did not acknowledge it after {most} resends"
    async with runtime.work(institution) as work:
        if failed := await table.give_up(work, bulk, sent, most, reason):
            log.error("%d patches of %s have failed", len(failed), table.owner)
            await report_failure(work, table, failed, reason)
    taken = PAGE
    while taken == PAGE:
        async with runtime.work(institution) as work:
            overdue = await table.take_overdue(work, bulk, sent)
            for stored in overdue:
                work.publish(patch_event(stored.patch, table.owner, stored.version, bulk))
        if taken := len(overdue):
            log.warning("resent %d patches of %s", taken, table.owner)


async def wait_until_handled(runtime: Runtime, service: str, *kinds: type[Event]) -> None:
    """Until that service has dealt with all such events that Kafka holds now."""
    (lane,) = {kind.lane for kind in kinds}
    topics = [topic for kind in kinds for topic in kind.topics()]
    await runtime.kafka.ensure_topics(topics)
    ends = await runtime.catch_up.end_offsets(topics)
    await runtime.catch_up.wait(runtime.kafka.group(service, lane), ends)

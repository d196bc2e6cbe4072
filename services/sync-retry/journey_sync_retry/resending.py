"""Sends again what graph-writer should have acknowledged by now, and did not.

graph-writer has no outbox, so this is also what replaces an acknowledgement that Kafka has lost.
"""

import asyncio
import logging
from datetime import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.graph import BulkPatchIssued, PatchesApplied, PatchIssued, PatchRefused
from journey_graph.connection import Neo4jSettings
from journey_runtime import Runtime
from journey_runtime.settings import Settings
from journey_runtime.work import patch_event
from journey_sync_retry.backlog import wait_until_drained
from journey_sync_retry.handlers import tell_of_failure
from journey_sync_retry.store import PAGE, Ledger, installed_owners

log = logging.getLogger(__name__)


class SyncRetrySettings(Settings, Neo4jSettings):
    resend_after_seconds: float = Field(default=15, gt=0)
    """How long a patch may be pending before it is sent again, if it is not waiting in Kafka."""
    most_resends: int = Field(default=3, ge=0)
    """After this many, the patch is marked as failed and the admin is told."""


async def resend_main_lane(runtime: Runtime) -> None:
    await _sweep_for_ever(runtime, PatchIssued)


async def resend_bulk_lane(runtime: Runtime) -> None:
    await _sweep_for_ever(runtime, BulkPatchIssued)


async def _sweep_for_ever(runtime: Runtime, kind: type[PatchIssued]) -> None:
    patience = runtime.deps.settings.resend_after_seconds
    while True:
        await asyncio.sleep(min(30, patience / 2))
        await _sweep(runtime, kind, patience)


async def _sweep(runtime: Runtime, kind: type[PatchIssued], patience: float) -> None:
    bulk = kind is BulkPatchIssued
    async with runtime.database.connection() as db:
        sent = await db.fetchval("SELECT now() - $1 * interval '1 second'", patience)
        overdue = [
            (ledger, institution)
            for ledger in await installed_owners(db)
            for institution in await ledger.overdue_institutions(db, bulk, sent)
        ]
    if not overdue:
        return
    # A patch or its answer that is merely queued is not lost.
    kafka = runtime.kafka
    await wait_until_drained(kafka, kafka.group("graph-writer", kind.lane), kind.topics())
    answers = [*PatchesApplied.topics(), *PatchRefused.topics()]
    await wait_until_drained(kafka, kafka.group(runtime.name), answers)
    for ledger, institution in overdue:
        await _resend(runtime, ledger, institution, bulk, sent)


async def _resend(
    runtime: Runtime, ledger: Ledger, institution: UUID, bulk: bool, sent: datetime
) -> None:
    most = runtime.deps.settings.most_resends
    reason = f"graph-writer did not acknowledge it after {most} resends"
    async with runtime.work(institution) as work:
        if failed := await ledger.give_up(work, bulk, sent, most, reason):
            log.error("%d patches of %s have failed", len(failed), ledger.owner)
            await tell_of_failure(work, ledger, failed, reason)
    taken = PAGE
    while taken == PAGE:
        async with runtime.work(institution) as work:
            overdue = await ledger.take_overdue(work, bulk, sent)
            for kept in overdue:
                work.publish(patch_event(kept.patch, ledger.owner, kept.version, bulk))
        if taken := len(overdue):
            log.warning("resent %d patches of %s", taken, ledger.owner)

"""What the relay has sent is kept for a while, and sent again if Kafka loses it."""

import logging
import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple, Self
from uuid import UUID

from aiokafka import TopicPartition
from aiokafka.structs import RecordMetadata

from journey_contracts.base import PLATFORM
from journey_runtime.failures import Unavailable
from journey_runtime.jobs.republish import Republish
from journey_runtime.kafka.envelope import Outgoing
from journey_runtime.kafka.truncation import (
    RESTART_MS,
    Checkpoint,
    find_truncations,
    notice_of_truncation,
)
from journey_runtime.postgres.database import Connection
from journey_runtime.replica import Replica

log = logging.getLogger(__name__)

# An operating system writes its cache to disk within a minute.
KEEP_SENT = timedelta(minutes=15)
CHECK_SECONDS = 10
_PRUNE_SECONDS = 60
_LOG_APPEND_TIME = 1

# They describe one Kafka's logs, so a backup leaves them out.
SENT_TABLES = ("sent_events", "sent_offsets")
# A backup holds it for a moment, so that each event is in its snapshot of Kafka or of the outbox.
OUTBOXES_LOCK = "hashtext('journey outboxes')"

_COLUMNS = ", ".join(Outgoing._fields)
_CHECKPOINTS = """
    SELECT DISTINCT ON (topic, partition) topic, partition, next_offset, appended_at
    FROM sent_offsets ORDER BY topic, partition, next_offset DESC
"""
_KEEP = f"""
    WITH dropped AS (
        DELETE FROM outbox WHERE position = ANY($1)
        AND (SELECT pg_advisory_xact_lock_shared({OUTBOXES_LOCK})) IS NOT NULL
        RETURNING *
    ), sent AS (
        SELECT * FROM dropped
        JOIN unnest($1::bigint[], $2::integer[], $3::bigint[], $4::bigint[])
            AS receipts (position, partition, log_offset, appended_at) USING (position)
    ), kept AS (
        INSERT INTO sent_events ({_COLUMNS}, partition, log_offset)
        SELECT {_COLUMNS}, partition, log_offset FROM sent
    )
    INSERT INTO sent_offsets (topic, partition, institution, next_offset, appended_at)
    SELECT topic, partition, institution, max(log_offset) + 1, max(appended_at)
    FROM sent GROUP BY topic, partition, institution
    ON CONFLICT (topic, partition, institution) DO UPDATE
    SET next_offset = excluded.next_offset, appended_at = excluded.appended_at
"""
_SEND_AGAIN = f"""
    WITH lost AS (
        DELETE FROM sent_events WHERE topic = $1 AND partition = $2 AND log_offset >= $3
        RETURNING *
    )
    INSERT INTO outbox ({_COLUMNS}) SELECT {_COLUMNS} FROM lost ORDER BY log_offset
"""
_AFFECTED = """
    SELECT institution::uuid, pruned_before > $3 AS is_past_kept FROM sent_offsets
    WHERE topic = $1 AND partition = $2 AND next_offset > $3
"""
_MOVE_BACK = """
    UPDATE sent_offsets
    SET next_offset = $3, appended_at = $4, pruned_before = least(pruned_before, $3),
        truncated_at = now()
    WHERE topic = $1 AND partition = $2 AND next_offset >= $3
"""
_PRUNE = """
    WITH dropped AS (
        DELETE FROM sent_events WHERE sent_at < now() - $1::interval
        RETURNING topic, partition, institution, log_offset
    )
    UPDATE sent_offsets AS kept SET pruned_before = last.log_offset + 1
    FROM (
        SELECT topic, partition, institution, max(log_offset) AS log_offset
        FROM dropped GROUP BY topic, partition, institution
    ) AS last
    WHERE (kept.topic, kept.partition, kept.institution)
        = (last.topic, last.partition, last.institution)
"""


class Sent(NamedTuple):
    position: int
    """In the outbox."""
    receipt: RecordMetadata


class SentEvents:
    """For the one relay that holds the service's lock, on that relay's connection."""

    def __init__(
        self, runtime: Replica, db: Connection, checkpoints: dict[TopicPartition, Checkpoint]
    ) -> None:
        self._runtime = runtime
        self._db = db
        self._checkpoints = checkpoints
        self._checked_at = -math.inf
        self._pruned_at = time.monotonic()

    @classmethod
    async def load(cls, runtime: Replica, db: Connection) -> Self:
        checkpoints = {
            TopicPartition(runtime.kafka.prefix + topic, partition): Checkpoint(offset, timestamp)
            for topic, partition, offset, timestamp in await db.fetch(_CHECKPOINTS, timeout=30)
        }
        return cls(runtime, db, checkpoints)

    async def keep(self, sent: Sequence[Sent]) -> None:
        """Moves them out of the outbox. What a log has lost before them goes back into it."""
        for run in _between_restarts(sent):
            firsts = {receipt.topic_partition: receipt for _, receipt in reversed(run)}
            lasts = {receipt.topic_partition: receipt for _, receipt in run}
            doubtful = [
                partition
                for partition, receipt in firsts.items()
                if not self._checkpoint(partition).leads_to(receipt.offset, _appended_at(receipt))
            ]
            await self._recover(doubtful, required=doubtful)
            for partition, receipt in lasts.items():
                before = self._checkpoint(partition)
                self._checkpoints[partition] = before.advanced(
                    receipt.offset + 1, _appended_at(receipt)
                )
            await self._db.execute(
                _KEEP,
                [position for position, _ in run],
                [receipt.partition for _, receipt in run],
                [receipt.offset for _, receipt in run],
                [self._checkpoints[receipt.topic_partition].timestamp for _, receipt in run],
                timeout=30,
            )

    async def check_if_due(self) -> None:
        """Also the partitions that nothing more is sent to. Nothing is pruned unchecked."""
        now = time.monotonic()
        if now - self._checked_at < CHECK_SECONDS:
            return
        self._checked_at = now
        try:
            await self._recover(list(self._checkpoints))
        except Unavailable as error:
            # One broker of several must not hold up what goes to the others.
            log.warning("Kafka's logs were not checked: %s", error)
            return
        if now - self._pruned_at >= _PRUNE_SECONDS:
            await self._db.execute(_PRUNE, KEEP_SENT, timeout=120)
            self._pruned_at = now

    def _checkpoint(self, partition: TopicPartition) -> Checkpoint:
        return self._checkpoints.get(partition, Checkpoint())

    async def _recover(
        self, partitions: Collection[TopicPartition], required: Collection[TopicPartition] = ()
    ) -> None:
        checkpoints = {partition: self._checkpoint(partition) for partition in partitions}
        if cuts := await find_truncations(self._runtime.kafka, checkpoints, required):
            await _send_again(self._runtime, cuts)
            self._checkpoints |= cuts
            # Where one log was cut, others probably were.
            self._checked_at = -math.inf


def _appended_at(receipt: RecordMetadata) -> int | None:
    return receipt.timestamp if receipt.timestamp_type == _LOG_APPEND_TIME else None


def _between_restarts(sent: Sequence[Sent]) -> Iterator[list[Sent]]:
    """In the order of appending, split wherever the broker had the time to restart."""
    run: list[Sent] = []
    for entry in sorted(sent, key=lambda entry: (entry.receipt.timestamp, entry.receipt.offset)):
        if run and entry.receipt.timestamp - run[-1].receipt.timestamp >= RESTART_MS:
            yield run
            run = []
        run.append(entry)
    if run:
        yield run


async def _send_again(runtime: Replica, cuts: Mapping[TopicPartition, Checkpoint]) -> None:
    """A school that has lost more than was kept gets the service's whole state again."""
    lost_more: dict[UUID, bool] = {}
    async with runtime.work(PLATFORM) as work:
        for partition, cut in cuts.items():
            topic = partition.topic.removeprefix(runtime.kafka.prefix)
            place = topic, partition.partition, cut.offset
            for institution, is_past_kept in await work.db.fetch(_AFFECTED, *place):
                lost_more[institution] = lost_more.get(institution, False) or is_past_kept
            await work.db.execute(_SEND_AGAIN, *place)
            await work.db.execute(_MOVE_BACK, *place, cut.timestamp)
            log.error("Kafka has lost %s [%d] from offset %d, so it is sent again", *place)
        for institution, is_past_kept in lost_more.items():
            async with work.within(institution) as own:
                if is_past_kept and runtime.service.republish is not None:
                    await own.queue_unless_waiting(Republish())
                if institution != PLATFORM:
                    own.forward(notice_of_truncation(institution, is_complete=not is_past_kept))

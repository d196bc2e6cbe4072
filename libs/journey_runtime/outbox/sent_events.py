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
from more_itertools import split_when

from journey_contracts.base import PLATFORM
from journey_runtime.failures import Unavailable
from journey_runtime.jobs.republish import Republish
from journey_runtime.kafka.truncation import (
    RESTART_MS,
    Checkpoint,
    find_truncations,
    notice_of_truncation,
)
from journey_runtime.outbox import store
from journey_runtime.postgres.database import Connection
from journey_runtime.replica import Replica

log = logging.getLogger(__name__)

# An operating system writes its cache to disk within a minute.
KEEP_SENT = timedelta(minutes=15)
CHECK_SECONDS = 10
_PRUNE_SECONDS = 60
_LOG_APPEND_TIME = 1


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
            for topic, partition, offset, timestamp in await db.fetch(store.CHECKPOINTS, timeout=30)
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
                store.KEEP,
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
            await self._db.execute(store.PRUNE, KEEP_SENT, timeout=120)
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
    in_order = sorted(sent, key=lambda entry: (entry.receipt.timestamp, entry.receipt.offset))
    return split_when(
        in_order, lambda old, new: new.receipt.timestamp - old.receipt.timestamp >= RESTART_MS
    )


async def _send_again(runtime: Replica, cuts: Mapping[TopicPartition, Checkpoint]) -> None:
    """A school that has lost more than was kept gets the service's whole state again."""
    lost_more: dict[UUID, bool] = {}
    async with runtime.work(PLATFORM) as work:
        for partition, cut in cuts.items():
            topic = partition.topic.removeprefix(runtime.kafka.prefix)
            place = topic, partition.partition, cut.offset
            for institution, is_past_kept in await work.db.fetch(store.AFFECTED, *place):
                lost_more[institution] = lost_more.get(institution, False) or is_past_kept
            await work.db.execute(store.SEND_AGAIN, *place)
            await work.db.execute(store.MOVE_BACK, *place, cut.timestamp)
            log.error("Kafka has lost %s [%d] from offset %d, so it is sent again", *place)
        for institution, is_past_kept in lost_more.items():
            async with work.within(institution) as own:
                if is_past_kept and runtime.service.republish is not None:
                    await own.queue_unless_waiting(Republish())
                if institution != PLATFORM:
                    own.forward(notice_of_truncation(institution, is_complete=not is_past_kept))

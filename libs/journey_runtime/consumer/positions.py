"""A consumer's place in each partition, which moves back when the log does."""

import logging
import math
import time
from collections.abc import Collection, Sequence
from typing import Any

from aiokafka import AIOKafkaConsumer, OffsetAndMetadata, TopicPartition
from aiokafka.errors import KafkaError

from journey_runtime.kafka.delivery import external_origin
from journey_runtime.kafka.offsets import committed_offsets
from journey_runtime.kafka.truncation import Checkpoint, find_truncations, notice_of_truncation
from journey_runtime.runtime import Runtime

log = logging.getLogger(__name__)

CHECK_SECONDS = 15


class Positions:
    """Each committed offset carries its checkpoint's timestamp as its metadata."""

    def __init__(self, runtime: Runtime, group: str) -> None:
        self._runtime = runtime
        self._group = group
        self._checkpoints: dict[TopicPartition, Checkpoint] = {}
        self._checked_at = -math.inf
        # Until they are read again after a rebalance.
        self.are_stale = True

    async def verified(self, consumer: AIOKafkaConsumer, records: Sequence[Any]) -> list[Any]:
        """Moves back in each log that was cut, and leaves out its records, which come again."""
        firsts = {_partition_of(record): record for record in reversed(records)}
        if self.are_stale:
            await self._load({*consumer.assignment(), *firsts})
        doubtful = [
            partition
            for partition, record in firsts.items()
            if not self._checkpoint(partition).leads_to(record.offset, record.timestamp)
        ]
        checkpoints = {partition: self._checkpoint(partition) for partition in doubtful}
        if time.monotonic() - self._checked_at >= CHECK_SECONDS:
            self._checked_at = time.monotonic()
            checkpoints |= self._checkpoints
        cuts = await find_truncations(self._runtime.kafka, checkpoints, required=doubtful)
        if cuts:
            await self._move_back(consumer, cuts)
        return [record for record in records if _partition_of(record) not in cuts]

    async def commit(self, consumer: AIOKafkaConsumer, records: Sequence[Any]) -> None:
        reached: dict[TopicPartition, Checkpoint] = {}
        for record in records:
            partition = _partition_of(record)
            before = reached.get(partition) or self._checkpoint(partition)
            reached[partition] = before.advanced(record.offset + 1, record.timestamp)
        self._checkpoints |= reached
        try:
            await consumer.commit(_as_offsets(reached))
        except KafkaError as error:
            log.warning("offsets not committed, so copies will follow: %s", type(error).__name__)

    def _checkpoint(self, partition: TopicPartition) -> Checkpoint:
        return self._checkpoints.get(partition, Checkpoint())

    async def _load(self, partitions: Collection[TopicPartition]) -> None:
        self.are_stale = False
        committed = {}
        if partitions:
            async with self._runtime.kafka.admin() as admin:
                committed = await committed_offsets(admin, self._group, list(partitions))
        self._checkpoints = {
            partition: Checkpoint(offset, int(metadata) if (metadata or "").isdecimal() else None)
            for partition, (offset, metadata) in committed.items()
            if offset >= 0
        }
        self._checked_at = -math.inf

    async def _move_back(
        self, consumer: AIOKafkaConsumer, cuts: dict[TopicPartition, Checkpoint]
    ) -> None:
        for partition, cut in cuts.items():
            place = *partition, cut.offset
            log.error("Kafka has lost %s [%d] from offset %d: reading on from there", *place)
            # On any other topic, the relay that wrote to it notices and tells.
            if origin := external_origin(partition.topic.removeprefix(self._runtime.kafka.prefix)):
                async with self._runtime.work(origin[0]) as work:
                    work.forward(notice_of_truncation(work.institution, is_complete=True))
        await consumer.commit(_as_offsets(cuts))
        for partition, cut in cuts.items():
            consumer.seek(partition, cut.offset)
        self._checkpoints |= cuts
        self._checked_at = -math.inf


def _partition_of(record: Any) -> TopicPartition:
    return TopicPartition(record.topic, record.partition)


def _as_offsets(
    points: dict[TopicPartition, Checkpoint],
) -> dict[TopicPartition, OffsetAndMetadata]:
    return {
        partition: OffsetAndMetadata(offset, "" if timestamp is None else str(timestamp))
        for partition, (offset, timestamp) in points.items()
    }

"""Waiting until a consumer group has handled all that some topics hold at this moment."""

import asyncio
import time
from collections.abc import Collection

from aiokafka import TopicPartition

from journey_runtime.failures import Unavailable
from journey_runtime.kafka.client import EARLIEST, LATEST, Kafka
from journey_runtime.kafka.offsets import Offsets, committed_offsets

_FIRST_PAUSE_SECONDS = 0.004
_LONGEST_PAUSE_SECONDS = 0.2
# An operator may add partitions, which senders take minutes to notice.
_PARTITIONS_FRESH_SECONDS = 60


class CatchUp:
    """It asks Kafka for the group's offsets, as another replica may hold the partition."""

    def __init__(self, kafka: Kafka) -> None:
        self._kafka = kafka
        self._partitions: dict[str, list[TopicPartition]] = {}
        self._listed_at: dict[str, float] = {}
        self._confirmed: Offsets = {}

    async def end_offsets(self, topics: Collection[str]) -> Offsets:
        stale_before = time.monotonic() - _PARTITIONS_FRESH_SECONDS
        for topic in topics:
            if not self._partitions.get(topic) or self._listed_at[topic] < stale_before:
                self._partitions[topic] = await self._kafka.partitions([topic])
                self._listed_at[topic] = time.monotonic()
        partitions = [partition for topic in topics for partition in self._partitions[topic]]
        return await self._offsets_at(LATEST, partitions)

    async def wait(self, group: str, ends: Offsets) -> None:
        """While nothing new has been written, it asks Kafka nothing."""
        # Not "greater": a log that has lost its end grows again from a lower offset.
        behind = [key for key, end in ends.items() if end != self._confirmed.get(key, 0)]
        if not behind:
            return
        starts = await self._offsets_at(EARLIEST, behind)
        pause = _FIRST_PAUSE_SECONDS
        async with self._kafka.kept_admin() as admin:
            while True:
                committed = await committed_offsets(admin, group, behind)
                reached = {key: max(starts[key], committed[key].offset) for key in behind}
                if all(reached[key] >= ends[key] for key in behind):
                    break
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        self._confirmed |= ends

    async def _offsets_at(self, timestamp: int, partitions: list[TopicPartition]) -> Offsets:
        listed = await self._kafka.list_offsets(dict.fromkeys(partitions, timestamp))
        if len(listed) < len(partitions):
            raise Unavailable("Kafka has no leader for a partition")
        return {partition: record.offset for partition, record in listed.items()}

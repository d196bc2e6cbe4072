"""Waiting for a consumer group to work through what Kafka holds for it."""

import asyncio
from collections.abc import Sequence

from aiokafka import TopicPartition

from journey_runtime.events.kafka import Kafka

_POLL_SECONDS = 1


async def wait_until_drained(kafka: Kafka, group: str, topics: Sequence[str]) -> None:
    """Returns once the group has dealt with all that the topics held when this was called."""
    await kafka.ensure_topics(topics)
    partitions = await kafka.partitions(topics)
    async with kafka.reader() as reader:
        # Or the reader would look each topic up on its own.
        reader.assign(partitions)
        starts = await reader.beginning_offsets(partitions)
        ends: dict[TopicPartition, int] = await reader.end_offsets(partitions)
    waiting = [partition for partition in partitions if starts[partition] < ends[partition]]
    async with kafka.admin() as admin:
        while waiting:
            done = await admin.list_consumer_group_offsets(group, partitions=waiting)
            waiting = [
                each for each in waiting if each not in done or done[each].offset < ends[each]
            ]
            if waiting:
                await asyncio.sleep(_POLL_SECONDS)

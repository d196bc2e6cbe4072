"""Waiting for a consumer group to work through what Kafka holds for it."""

import asyncio
from collections.abc import Sequence

from journey_runtime.kafka.client import Kafka
from journey_runtime.kafka.offsets import extent_of, positions_of

_POLL_SECONDS = 1


async def wait_until_drained(kafka: Kafka, group: str, topics: Sequence[str]) -> None:
    """Returns once the group has dealt with all that the topics held when this was called."""
    await kafka.ensure_topics(topics)
    starts, ends = await extent_of(kafka, topics)
    while True:
        positions = await positions_of(kafka, {group: topics}, starts)
        if all(at >= ends[partition] for partition, at in positions[group].items()):
            return
        await asyncio.sleep(_POLL_SECONDS)

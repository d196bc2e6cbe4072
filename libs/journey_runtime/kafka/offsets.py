"""How far each consumer group has come, and reading a stretch of a topic."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from aiokafka import TopicPartition
from aiokafka.coordinator.protocol import ConsumerProtocol
from aiokafka.errors import (
    GroupCoordinatorNotAvailableError,
    GroupLoadInProgressError,
    NotCoordinatorError,
)

from journey_runtime.failures import Unavailable
from journey_runtime.kafka.client import Kafka

Offsets = dict[TopicPartition, int]

_COORDINATOR_TRIES = 60


class Extent(NamedTuple):
    starts: Offsets
    ends: Offsets


async def extent_of(kafka: Kafka, topics: Collection[str]) -> Extent:
    if not topics:
        return Extent({}, {})
    partitions = await kafka.partitions(topics)
    async with kafka.reader(fetch_max_wait_ms=20) as reader:
        # Or the reader would look each topic up on its own.
        reader.assign(partitions)
        reader.pause(*partitions)
        starts = await reader.beginning_offsets(partitions)
        return Extent(starts, await reader.end_offsets(partitions))


async def positions_of(
    kafka: Kafka, groups: Mapping[str, Collection[str]], starts: Offsets
) -> dict[str, Offsets]:
    """For each group and partition, the next record that it has to deal with."""
    positions = {}
    async with kafka.admin() as admin:
        for group, topics in groups.items():
            own = [key for key in starts if key.topic.removeprefix(kafka.prefix) in topics]
            done = await committed_offsets(admin, group, own) if own else {}
            positions[group] = {
                key: max(starts[key], done[key].offset if key in done else 0) for key in own
            }
    return positions


async def dropped_unread(
    kafka: Kafka, groups: Mapping[str, Collection[str]], starts: Offsets
) -> dict[str, Offsets]:
    """For each group and partition, how many records Kafka has dropped before they were read."""
    trimmed = {partition: 0 for partition, start in starts.items() if start}
    if not trimmed:
        return {group: {} for group in groups}
    return {
        group: {key: starts[key] - at for key, at in positions.items() if at < starts[key]}
        for group, positions in (await positions_of(kafka, groups, trimmed)).items()
    }


async def unassigned(
    kafka: Kafka, groups: Mapping[str, Collection[str]]
) -> dict[str, set[TopicPartition]]:
    """Of each group that has any, the partitions that are assigned to none of its members."""
    topics = {topic for own in groups.values() for topic in own}
    partitions = await kafka.partitions(topics) if topics else []
    found = {}
    async with kafka.admin() as admin:
        for group, own in groups.items():
            unread = {key for key in partitions if key.topic.removeprefix(kafka.prefix) in own}
            (reply,) = await admin.describe_consumer_groups([group])
            _, _, _, _, _, members, *_ = reply.groups[0]
            for *_, assignment in members:
                if assignment:
                    unread -= set(ConsumerProtocol.ASSIGNMENT.decode(assignment).partitions())
            if unread:
                found[group] = unread
    return found


async def committed_offsets(admin: Any, group: str, partitions: list[TopicPartition]) -> Any:
    """A new or restarted Kafka needs a moment before it has a coordinator for the group."""
    for _ in range(_COORDINATOR_TRIES):
        with suppress(
            GroupCoordinatorNotAvailableError, GroupLoadInProgressError, NotCoordinatorError
        ):
            return await admin.list_consumer_group_offsets(group, partitions=partitions)
        await asyncio.sleep(0.25)
    raise Unavailable(f"Kafka has no coordinator for the group {group}")


async def records_in(kafka: Kafka, stretch: Extent) -> AsyncIterator[Any]:
    wanted = [key for key, start in stretch.starts.items() if start < stretch.ends[key]]
    if not wanted:
        return
    # Closing waits for the fetch that is under way.
    options = {"fetch_max_wait_ms": 20, "isolation_level": "read_committed"}
    async with kafka.reader(**options, auto_offset_reset="earliest") as reader:
        for partition in wanted:
            reader.assign([partition])
            reader.seek(partition, stretch.starts[partition])
            while await reader.position(partition) < (end := stretch.ends[partition]):
                for record in (await reader.getmany(timeout_ms=1000)).get(partition, ()):
                    if record.offset < end:
                        yield record

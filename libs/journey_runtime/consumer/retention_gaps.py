"""Events that Kafka dropped while a service was off. They must not go missing without a word."""

import logging

from aiokafka import TopicPartition

from journey_contracts.formatting import counted
from journey_runtime.consumer.groups import groups_of
from journey_runtime.kafka.dead_letters import dead_letter_loss
from journey_runtime.kafka.delivery import external_origin
from journey_runtime.kafka.offsets import Offsets, committed_offsets, dropped_unread, extent_of
from journey_runtime.postgres.schema_store import was_upgraded_within
from journey_runtime.replica import Replica

log = logging.getLogger(__name__)


async def report_gaps(runtime: Replica, group: str) -> Offsets:
    """Leaves a dead letter for each such topic. Returns where each gap ends."""
    kafka = runtime.kafka
    topics = groups_of(kafka, [runtime.service], await kafka.topics()).get(group, [])
    starts, _ = await extent_of(kafka, topics)
    gaps = (await dropped_unread(kafka, {group: topics}, starts))[group]
    if gaps and runtime.service.keeps_what_it_reads:
        lost = {partition.topic for partition in gaps}
        for topic in sorted(lost - await _new_to_group(runtime, group, list(starts))):
            first, *others = sorted(partition for partition in gaps if partition.topic == topic)
            count = sum(gaps[partition] for partition in (first, *others))
            await _report(runtime, first, starts[first], count)
    return {partition: starts[partition] for partition in gaps}


async def _new_to_group(runtime: Replica, group: str, partitions: list[TopicPartition]) -> set[str]:
    """The topics that a recent upgrade has subscribed it to. Their past was never meant for it."""
    async with runtime.database.connection() as db:
        if not await was_upgraded_within(db, runtime.settings.kafka_retention_days):
            return set()
    async with runtime.kafka.admin() as admin:
        committed = await committed_offsets(admin, group, partitions)
    read = {partition.topic for partition, at in committed.items() if at.offset >= 0}
    # Kafka forgets all the offsets of a group that has been off for long.
    unread = {partition.topic for partition in partitions} - read if read else set()
    return {name for name in unread if not external_origin(name.removeprefix(runtime.kafka.prefix))}


async def _report(runtime: Replica, partition: TopicPartition, start: int, count: int) -> None:
    origin = external_origin(partition.topic.removeprefix(runtime.kafka.prefix))
    cure = "Ask the sender to send again" if origin else "Run `journey republish`"
    cause = f"Kafka dropped {counted(count, 'unread event')} while the service was off. {cure}."
    institution = origin[0] if origin else None
    await dead_letter_loss(runtime.kafka, runtime.name, partition, start, cause, institution)
    log.error("%s: %s", partition.topic, cause)

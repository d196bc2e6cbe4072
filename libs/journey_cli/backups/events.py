"""Events that had left one service's outbox and not reached another's inbox."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import IO, Any, Self

from aiokafka import TopicPartition
from more_itertools import chunked

from journey_contracts.base import Model
from journey_contracts.external import EXTERNAL_TOPICS
from journey_runtime import Service
from journey_runtime.consumer.groups import groups_of
from journey_runtime.failures.retries import retry_transient
from journey_runtime.kafka.client import Kafka
from journey_runtime.kafka.offsets import Extent, Offsets, extent_of, positions_of, records_in

_SENT_AT_ONCE = 200


def _as_text(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


class KeptEvent(Model):
    """A record as Kafka held it. Its value and its headers' values are in base64."""

    topic: str
    key: str
    value: str | None
    headers: tuple[tuple[str, str | None], ...]

    @classmethod
    def of(cls, kafka: Kafka, record: Any) -> Self:
        return cls(
            topic=record.topic.removeprefix(kafka.prefix),
            key=(record.key or b"").decode(errors="replace"),
            value=_as_text(record.value),
            headers=[(name, _as_text(value)) for name, value in record.headers],
        )

    @property
    def record(self) -> tuple[str, str, bytes | None, list[tuple[str, bytes]]]:
        headers = [(name, b64decode(value)) for name, value in self.headers if value is not None]
        return self.topic, self.key, None if self.value is None else b64decode(self.value), headers


async def _groups(kafka: Kafka, services: Sequence[Service]) -> dict[str, list[str]]:
    readers = [service for service in services if service.keeps_what_it_reads]
    return groups_of(kafka, readers, await kafka.topics())


async def topics_read(kafka: Kafka, services: Sequence[Service]) -> set[str]:
    return {*chain(*(await _groups(kafka, services)).values())}


async def oldest_unread(kafka: Kafka, services: Sequence[Service]) -> Offsets:
    groups = await _groups(kafka, services)
    starts, _ = await extent_of(kafka, {*chain(*groups.values())})
    oldest: Offsets = {}
    for positions in (await positions_of(kafka, groups, starts)).values():
        for partition, at in positions.items():
            oldest[partition] = min(at, oldest.get(partition, at))
    return oldest


async def write_events(kafka: Kafka, stretch: Extent, entry: IO[bytes]) -> int:
    count = 0
    async for record in records_in(kafka, stretch):
        entry.write(KeptEvent.of(kafka, record).model_dump_json().encode() + b"\n")
        count += 1
    return count


async def send_events(kafka: Kafka, entry: IO[bytes]) -> None:
    for lines in chunked(entry, _SENT_AT_ONCE):
        await kafka.send_raw([KeptEvent.model_validate_json(line).record for line in lines])


async def rewind(kafka: Kafka, services: Sequence[Service]) -> None:
    """For a Kafka that has outlived the database.

    What our services sent tells of a state that is gone, and is passed over. What other systems
    sent is still true, and is read again.
    """
    groups = groups_of(kafka, services, await kafka.topics())
    starts, ends = await extent_of(kafka, {*chain(*groups.values())})

    def place(partition: TopicPartition) -> int:
        is_outside = partition.topic.startswith(kafka.prefix + EXTERNAL_TOPICS)
        return (starts if is_outside else ends)[partition]

    for group, positions in (await positions_of(kafka, groups, starts)).items():
        if moves := {key: place(key) for key, at in positions.items() if at != place(key)}:
            # Kafka refuses until a stopped service's seat in the group has run out.
            await retry_transient(partial(_commit, kafka, group, moves))


async def _commit(kafka: Kafka, group: str, offsets: Offsets) -> None:
    async with kafka.reader(group_id=group, fetch_max_wait_ms=20) as reader:
        reader.assign(list(offsets))
        await reader.commit(offsets)

"""Getting past a record that the Kafka client itself can't decode.

A header's name that is not UTF-8 is enough. The client then fails the whole read, and says neither
which partition nor which record was at fault.
"""

from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import CorruptRecordException, KafkaError, UnsupportedCodecError

from journey_runtime.kafka.client import Kafka


class UnreadableRecord(NamedTuple):
    """Stands in for the record, which stays where it is on its topic."""

    topic: str
    partition: int
    offset: int
    cause: str
    timestamp: None = None
    key: None = None
    value: None = None
    headers: tuple[()] = ()


def is_unreadable(error: Exception) -> bool:
    in_the_record = isinstance(error, CorruptRecordException | UnsupportedCodecError)
    return in_the_record or not isinstance(error, KafkaError | OSError)


async def read_one_by_one(kafka: Kafka, consumer: AIOKafkaConsumer, most: int) -> list[Any]:
    """What follows the committed offset of each of the consumer's partitions."""
    records = []
    async with kafka.reader(isolation_level="read_committed", fetch_max_wait_ms=10) as reader:
        for partition in consumer.assignment():
            reader.assign([partition])
            start = (await reader.beginning_offsets([partition]))[partition]
            end = (await reader.end_offsets([partition]))[partition]
            start = max(start, await consumer.committed(partition) or 0)
            reader.seek(partition, start)
            while (offset := await reader.position(partition)) < min(end, start + most):
                records += await _next(reader, partition, offset)
    return records


async def _next(reader: AIOKafkaConsumer, partition: TopicPartition, offset: int) -> list[Any]:
    try:
        return list((await reader.getmany(timeout_ms=200, max_records=1)).get(partition, ()))
    except Exception as error:
        if not is_unreadable(error):
            raise
        reader.seek(partition, offset + 1)
        cause = f"Kafka's client can't decode the record or its batch ({type(error).__name__})"
        return [UnreadableRecord(partition.topic, partition.partition, offset, cause)]

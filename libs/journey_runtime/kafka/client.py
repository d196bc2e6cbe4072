"""Connections to Kafka, the topics, and sending."""

import asyncio
import ssl
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code
from aiokafka.protocol.offset import OffsetRequest
from aiokafka.structs import OffsetAndTimestamp, RecordMetadata

from journey_contracts.external import EXTERNAL_TOPICS
from journey_runtime.failures import Unavailable
from journey_runtime.kafka.envelope import Headers, Outgoing
from journey_runtime.settings import KafkaSettings

DEAD_LETTERS = "journey.dead-letters"
# What may be asked for in a timestamp's place.
LATEST = -1
EARLIEST = -2
_NO_RECORD = OffsetAndTimestamp(-1, -1)


def _by_checksum(key: bytes, partitions: list[int], available: list[int]) -> int:
    """aiokafka's default hash is in pure Python, and costs more than the rest of a send."""
    return partitions[zlib.crc32(key) % len(partitions)]


def _down(error: BaseException) -> Unavailable:
    return Unavailable(
        f"Kafka does not answer ({type(error).__name__}). If it is up, check "
        "JOURNEY_KAFKA_SERVERS, JOURNEY_KAFKA_USER and JOURNEY_KAFKA_PASSWORD"
    )


async def _list_offsets(
    client: AIOKafkaClient, timestamps: Mapping[TopicPartition, int]
) -> dict[TopicPartition, OffsetAndTimestamp]:
    by_leader: defaultdict[int, dict[str, list[tuple[int, int]]]] = defaultdict(dict)
    for partition, timestamp in timestamps.items():
        if (leader := client.cluster.leader_for_partition(partition)) not in (None, -1):
            wanted = by_leader[leader].setdefault(partition.topic, [])
            wanted.append((partition.partition, timestamp))
    found = {}
    for leader, topics in by_leader.items():
        reply = await client.send(leader, OffsetRequest(-1, 0, list(topics.items())))
        for topic, partitions in reply.topics:
            for number, error, timestamp, offset in partitions:
                if not error:
                    found[TopicPartition(topic, number)] = OffsetAndTimestamp(offset, timestamp)
    return found


class Kafka:
    """Takes topic names without the installation's prefix. Connects on first use."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self.prefix = settings.kafka_prefix
        self._producer: AIOKafkaProducer | None = None
        self._admin: AIOKafkaAdminClient | None = None
        self._connecting = asyncio.Lock()
        self._known_topics: set[str] = set()

    def options(self) -> dict[str, Any]:
        """What every aiokafka client needs in order to connect."""
        settings = self.settings
        transport = "SSL" if settings.kafka_tls else "PLAINTEXT"
        options: dict[str, Any] = {
            "bootstrap_servers": list(settings.kafka_servers),
            "security_protocol": f"SASL_{transport}" if settings.kafka_user else transport,
        }
        if settings.kafka_tls:
            options["ssl_context"] = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_user:
            password = settings.kafka_password
            options["sasl_mechanism"] = settings.kafka_mechanism
            options["sasl_plain_username"] = settings.kafka_user
            options["sasl_plain_password"] = password.get_secret_value() if password else ""
        return options

    def group(self, service: str, lane: str = "main") -> str:
        return f"{self.prefix}journey.{service}.{lane}"

    @asynccontextmanager
    async def admin(self) -> AsyncIterator[AIOKafkaAdminClient]:
        admin = AIOKafkaAdminClient(**self.options())
        try:
            await admin.start()
            yield admin
        except KafkaError as error:
            raise _down(error) from error
        finally:
            await admin.close()

    @asynccontextmanager
    async def kept_admin(self) -> AsyncIterator[AIOKafkaAdminClient]:
        """For frequent questions, as connecting takes longer than an answer. `close` ends it."""
        try:
            async with self._connecting:
                if self._admin is None:
                    admin = AIOKafkaAdminClient(**self.options())
                    try:
                        await admin.start()
                    except BaseException:
                        await admin.close()
                        raise
                    self._admin = admin
            yield self._admin
        except KafkaError as error:
            if self._admin is not None:
                # The broker that failed may have been replaced.
                self._admin._client.force_metadata_update()
            raise _down(error) from error

    @asynccontextmanager
    async def reader(self, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
        """A consumer in no group, which moves nobody's offsets."""
        consumer = AIOKafkaConsumer(**self.options(), **options, enable_auto_commit=False)
        try:
            await consumer.start()
            yield consumer
        except KafkaError as error:
            raise _down(error) from error
        finally:
            # Stopping one that has done nothing yet would raise CancelledError.
            await asyncio.sleep(0)
            await consumer.stop()

    def partitions_of(self, topic: str) -> int:
        """Each integration has three topics, so many schools would add up."""
        return 1 if topic.startswith(EXTERNAL_TOPICS) else self.settings.kafka_partitions

    def config_of(self, topic: str) -> dict[str, str]:
        # With three replicas or more, writing goes on while one is down.
        safety = {"min.insync.replicas": str(max(1, self.settings.kafka_replicas - 1))}
        # By the broker's own times, a log that has lost its end can be told from one that has not.
        safety["message.timestamp.type"] = "LogAppendTime"
        if self.settings.kafka_replicas == 1:
            # No other copy would outlast a power cut, so each write is synced before its answer.
            safety["flush.messages"] = "1"
        if topic == DEAD_LETTERS:
            # A backup that is under way still has to read a letter that has just been retried.
            return safety | {"cleanup.policy": "compact", "min.compaction.lag.ms": "86400000"}
        return safety | {"retention.ms": str(self.settings.kafka_retention_days * 86_400_000)}

    async def topics(self) -> set[str]:
        """This installation's, as far as this user may see them."""
        async with self.admin() as admin:
            return self._own(await admin.list_topics())

    def _own(self, names: Iterable[str]) -> set[str]:
        return {name.removeprefix(self.prefix) for name in names if name.startswith(self.prefix)}

    async def ensure_topics(self, topics: Iterable[str]) -> None:
        """Creates only what is missing, so it needs no right to create on a provisioned cluster."""
        wanted = set(topics)
        if wanted <= self._known_topics:
            return
        async with self.admin() as admin:
            self._known_topics |= self._own(await admin.list_topics())
            missing = [
                NewTopic(
                    self.prefix + topic,
                    self.partitions_of(topic),
                    self.settings.kafka_replicas,
                    topic_configs=self.config_of(topic),
                )
                for topic in sorted(wanted - self._known_topics)
            ]
            outcomes = (await admin.create_topics(missing)).topic_errors if missing else []
        for name, code, *_ in outcomes:
            if code not in (0, TopicAlreadyExistsError.errno):
                raise Unavailable(f"Kafka won't create the topic {name}: {for_code(code).__name__}")
        self._known_topics |= wanted

    async def partitions(self, topics: Iterable[str]) -> list[TopicPartition]:
        async with self.admin() as admin:
            described = await admin.describe_topics([self.prefix + topic for topic in topics])
        return [
            TopicPartition(topic["topic"], described_partition["partition"])
            for topic in described
            for described_partition in topic["partitions"]
        ]

    async def list_offsets(
        self, timestamps: Mapping[TopicPartition, int]
    ) -> dict[TopicPartition, OffsetAndTimestamp]:
        """Each partition's first record at or after its timestamp, or else the offset -1.

        One that has no leader just now is left out, where a consumer would wait for it.
        """
        if not timestamps:
            return {}
        async with self.kept_admin() as admin:
            # The admin has no such request, and a consumer's connection is busy with its long poll.
            client = admin._client
            found = await _list_offsets(client, timestamps)
            if rest := {key: at for key, at in timestamps.items() if key not in found}:
                existing = await self.topics()
                gone = {key for key in rest if key.topic.removeprefix(self.prefix) not in existing}
                self._known_topics &= existing
                for partition in rest.keys() - gone:
                    client.add_topic(partition.topic)
                await client.force_metadata_update()
                found |= await _list_offsets(client, rest) | dict.fromkeys(gone, _NO_RECORD)
        return found

    async def send(self, events: Sequence[Outgoing]) -> list[RecordMetadata]:
        records = [(event.topic, event.key, event.data, event.headers()) for event in events]
        return await self.send_raw(records)

    async def send_raw(
        self, records: Sequence[tuple[str, str, bytes | None, Headers]]
    ) -> list[RecordMetadata]:
        """Returns once every replica has each (topic, key, value, headers)."""
        await self.ensure_topics(record[0] for record in records)
        producer = await self.producer()
        try:
            receipts = [
                await producer.send(self.prefix + topic, value, key.encode(), headers=headers)
                for topic, key, value, headers in records
            ]
            return [await receipt for receipt in receipts]
        except KafkaError as error:
            # Some errors leave an idempotent producer unusable, and a topic may have been deleted.
            self._known_topics.clear()
            if self._producer is producer:
                await self._close_producer()
            raise _down(error) from error

    async def producer(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._producer is None:
                producer = AIOKafkaProducer(
                    **self.options(),
                    enable_idempotence=True,
                    partitioner=_by_checksum,
                    max_batch_size=256 * 1024,
                )
                try:
                    await producer.start()
                except KafkaError as error:
                    await producer.stop()
                    raise _down(error) from error
                self._producer = producer
            return self._producer

    async def close(self) -> None:
        await self._close_producer()
        admin = self._admin
        self._admin = None
        if admin is not None:
            await admin.close()

    async def _close_producer(self) -> None:
        producer = self._producer
        self._producer = None
        if producer is not None:
            # Stopping flushes, which never ends while the broker is down. What is unsent is
            # still in the outbox.
            _, unfinished = await asyncio.wait([asyncio.create_task(producer.stop())], timeout=2)
            for task in unfinished:
                task.cancel()

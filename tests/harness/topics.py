"""Kafka as another system sees it: a plain client that sends and reads raw records."""

import asyncio
import json
import logging
from contextlib import AsyncExitStack
from itertools import chain
from uuid import uuid4

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.admin import RecordsToDelete
from aiokafka.errors import KafkaError

from journey_cli.topics.reconcile import OWN_TOPICS
from journey_runtime.consumer.groups import groups_of
from journey_runtime.kafka.client import DEAD_LETTERS, Kafka
from journey_runtime.kafka.dead_letters import read_dead_letters
from journey_runtime.kafka.envelope import Stamp
from journey_runtime.kafka.offsets import extent_of
from journey_runtime.registry import load_service, service_names
from tests.harness.waiting import run, run_with_connections

# It warns of each sign-in without TLS, and the stores are on loopback.
logging.getLogger("aiokafka.conn").setLevel(logging.ERROR)


def binary(kind, data, event_id=None):
    """A CloudEvent in binary mode, as its value and its headers."""
    attributes = {
        "specversion": "1.0",
        "id": event_id or uuid4().hex,
        "source": "lms",
        "type": kind,
    }
    headers = [(f"ce_{name}", value.encode()) for name, value in attributes.items()]
    return json.dumps(data).encode(), [*headers, ("content-type", b"application/json")]


def envelope(kind, data, event_id=None):
    event_id = event_id or uuid4().hex
    return {"specversion": "1.0", "id": event_id, "source": "lms", "type": kind, "data": data}


def structured(kind, data, event_id=None):
    headers = [("content-type", b"application/cloudevents+json")]
    return json.dumps(envelope(kind, data, event_id)).encode(), headers


def stamped(event, institution, actor="test"):
    return Stamp.now("test", institution, actor).wrap(event, "")


class Topics:
    """Takes a topic's name with or without the installation's prefix."""

    def __init__(self, settings, services=None):
        """Its lag is that of the named services, or else of all."""
        self._services = services or service_names()
        self._settings = settings
        self._prefix = settings.kafka_prefix
        self._held, self._clients, self._asking = AsyncExitStack(), None, asyncio.Lock()
        self._coordinators = {}

    def send(self, topic, *messages, **options):
        self.send_in_order([(topic, *message) for message in messages], **options)

    def send_in_order(self, records, **options):
        """Each topic's records share a key, and so a partition."""

        async def send():
            async with AIOKafkaProducer(**Kafka(self._settings).options(), **options) as producer:
                for topic, value, headers in records:
                    full_name = self._prefix + topic.removeprefix(self._prefix)
                    await producer.send_and_wait(full_name, value, b"one", headers=headers)

        run(send())

    def publish(self, institution, *events, topic=None):
        for event in events:
            outgoing = stamped(event, institution)
            self.send(topic or outgoing.topic, (outgoing.data, outgoing.headers()))

    def read(self, *topics):
        """Every record, oldest first."""

        async def read():
            kafka = Kafka(self._settings)
            partitions = await kafka.partitions(each.removeprefix(self._prefix) for each in topics)
            records = []
            async with kafka.reader(fetch_max_wait_ms=20) as reader:
                reader.assign(partitions)
                await reader.seek_to_beginning()
                ends = await reader.end_offsets(partitions)
                while [p for p, end in ends.items() if await reader.position(p) < end]:
                    for found in (await reader.getmany(timeout_ms=200)).values():
                        records += found
            return sorted(records, key=lambda record: (record.timestamp, record.offset))

        return run(read())

    def data(self, topic):
        return [json.loads(record.value) for record in self.read(topic)]

    def drop_all(self):
        """As retention would, in time."""

        async def drop():
            kafka = Kafka(self._settings)
            _, ends = await extent_of(kafka, await kafka.topics() - {DEAD_LETTERS})
            async with kafka.admin() as admin:
                await admin.delete_records({it: RecordsToDelete(at) for it, at in ends.items()})

        run(drop())

    def lag(self):
        """How many records the services have yet to deal with."""
        return run_with_connections(self._lag())

    async def _lag(self):
        async with self._asking:
            try:
                return await self._count_lag()
            except KafkaError:
                # The broker may have been restarted since the last time.
                await self.disconnect()
                return await self._count_lag()

    async def _count_lag(self):
        kafka, count = Kafka(self._settings), self._settings.kafka_partitions
        if self._clients is None:
            clients = kafka.admin(), kafka.reader()
            self._clients = [await self._held.enter_async_context(each) for each in clients]
        admin, reader = self._clients
        groups = {
            group: [TopicPartition(self._prefix + t, n) for t in topics for n in range(count)]
            for group, topics in groups_of(
                kafka, list(map(load_service, self._services)), OWN_TOPICS
            ).items()
        }
        for group in groups.keys() - self._coordinators.keys():
            self._coordinators[group] = await admin.find_coordinator(group)
        done = await asyncio.gather(
            *(
                admin.list_consumer_group_offsets(group, self._coordinators[group], own)
                for group, own in groups.items()
            )
        )
        partitions = list(set(chain(*groups.values())))
        if not reader.assignment():
            # Or the reader would look each topic up on its own, a tenth of a second apart.
            reader.assign(partitions)
            reader.pause(*partitions)
        ends = await reader.end_offsets(partitions)
        return sum(ends[p] - max(at.offset, 0) for offsets in done for p, at in offsets.items())

    async def disconnect(self):
        self._clients = None
        self._coordinators.clear()
        await self._held.aclose()

    def dead_letters(self):
        return [kept.letter for kept in run(read_dead_letters(Kafka(self._settings)))]

"""A service's Kafka consumers, one for each lane, set up so that no message can be lost."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError
from faststream import AckPolicy, security
from faststream.kafka import KafkaBroker
from faststream.kafka.message import KafkaMessage

from journey_contracts.outside import OUTSIDE_TOPICS, OutsideEvent
from journey_runtime.events.dispatch import Dispatcher, Subscription
from journey_runtime.events.kafka import Kafka
from journey_runtime.failures import Unavailable
from journey_runtime.runtime import Runtime
from journey_runtime.waiting import keep_running

log = logging.getLogger(__name__)

_BATCH = 1000
_LONG_POLL_MS = 2000
_SASL = {
    "PLAIN": security.SASLPlaintext,
    "SCRAM-SHA-256": security.SASLScram256,
    "SCRAM-SHA-512": security.SASLScram512,
}


def lanes_of(runtime: Runtime) -> dict[str, list[Subscription]]:
    lanes: defaultdict[str, list[Subscription]] = defaultdict(list)
    for subscription in map(Subscription.of, runtime.service.consumes):
        lanes[subscription.event.lane].append(subscription)
    return lanes


async def consume(runtime: Runtime, lane: str, subscriptions: Sequence[Subscription]) -> None:
    kafka, instance = runtime.kafka, runtime.settings.instance
    topics = [topic for each in subscriptions for topic in each.event.topics()]
    await kafka.ensure_topics(topics)
    broker = KafkaBroker(
        list(kafka.settings.kafka_servers),
        security=_security(kafka),
        client_id=f"journey-{runtime.service.name}",
        consumer_only=True,
        apply_types=False,
        logger=None,
        graceful_timeout=2,
        # A pattern finds a new integration's topic only when the metadata is refreshed.
        metadata_max_age_ms=2000 if lane == "outside" else 60_000,
    )
    subscriber = broker.subscriber(
        *(kafka.prefix + topic for topic in topics),
        pattern=_outside_pattern(kafka, subscriptions),
        group_id=kafka.group(runtime.service.name, lane),
        group_instance_id=instance,
        ack_policy=AckPolicy.MANUAL,
        auto_offset_reset="earliest",
        fetch_max_wait_ms=_LONG_POLL_MS,
        isolation_level="read_committed",
        parser=_unparsed,
        decoder=_record_of,
        no_reply=True,
    )
    dispatcher = Dispatcher(runtime, subscriptions)

    @subscriber
    async def take(first: Any) -> None:
        await _take_batch(subscriber.consumer, first, dispatcher)

    try:
        try:
            await broker.start()
        except KafkaError as error:
            raise Unavailable(f"Kafka does not answer ({type(error).__name__})") from error
        _fetch_all_partitions_together(subscriber.consumer)
        runtime.starting.discard(lane)
        await asyncio.Future()
    finally:
        await asyncio.wait([asyncio.create_task(broker.stop())], timeout=4)


async def _take_batch(consumer: AIOKafkaConsumer, first: Any, dispatcher: Dispatcher) -> None:
    """One record wakes us at once, and whatever else is waiting joins it.

    FastStream swallows what a handler raises and reads on, so nothing may escape from here until
    the batch has been dealt with.
    """
    records = [first]
    try:
        for waiting in (await consumer.getmany(timeout_ms=0, max_records=_BATCH - 1)).values():
            records += waiting
    except KafkaError as error:
        log.warning("could not read more: %s", type(error).__name__)
    await keep_running(partial(dispatcher.dispatch, records))
    offsets = {TopicPartition(each.topic, each.partition): each.offset + 1 for each in records}
    try:
        await consumer.commit(offsets)
    except KafkaError as error:
        log.warning("offsets not committed, so copies will follow: %s", type(error).__name__)


def _fetch_all_partitions_together(consumer: Any) -> None:
    """Works around a stall in aiokafka, which has no public setting for it.

    Once a partition's records have waited 0.1 s for a busy handler, aiokafka starts a long poll
    without that partition. Its next records then wait until that poll times out.
    """
    consumer._fetcher._prefetch_backoff = 3600


async def _unparsed(record: Any) -> KafkaMessage:
    """FastStream's own parser fails on a null or non-UTF-8 header, and then skips the record."""
    return KafkaMessage(raw_message=record, body=b"", consumer=None)  # type: ignore[arg-type]


async def _record_of(message: KafkaMessage) -> Any:
    return message.raw_message


def _outside_pattern(kafka: Kafka, subscriptions: Sequence[Subscription]) -> str | None:
    kinds = [each.event for each in subscriptions]
    channels = [kind.channel for kind in kinds if issubclass(kind, OutsideEvent)]
    if not channels:
        return None
    start = re.escape(kafka.prefix + OUTSIDE_TOPICS)
    return rf"^{start}[0-9a-f-]+\.[0-9a-f-]+\.({'|'.join(channels)})$"


def _security(kafka: Kafka) -> security.BaseSecurity:
    options = kafka.options()
    context, use_tls = options.get("ssl_context"), kafka.settings.kafka_tls
    if "sasl_mechanism" not in options:
        return security.BaseSecurity(context, use_tls)
    user, password = options["sasl_plain_username"], options["sasl_plain_password"]
    sasl: security.BaseSecurity = _SASL[options["sasl_mechanism"]](user, password, context, use_tls)
    return sasl

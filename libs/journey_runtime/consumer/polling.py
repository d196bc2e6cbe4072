"""A service's Kafka consumers, one for each lane, set up so that no message can be lost."""

import asyncio
import contextlib
import logging
import re
import time
from collections.abc import Callable, Sequence, Set
from itertools import chain
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError
from faststream import AckPolicy, security
from faststream.kafka import KafkaBroker
from faststream.kafka.message import KafkaMessage

from journey_contracts.base import Event
from journey_contracts.external import EXTERNAL_TOPICS, ExternalEvent
from journey_runtime.consumer.dispatch import Dispatcher
from journey_runtime.consumer.positions import CHECK_SECONDS, Positions
from journey_runtime.consumer.retention_gaps import report_gaps
from journey_runtime.failures import Unavailable
from journey_runtime.kafka.client import Kafka
from journey_runtime.kafka.offsets import Offsets, extent_of, positions_of
from journey_runtime.kafka.unreadable_records import is_unreadable, read_one_by_one
from journey_runtime.replica import Replica
from journey_runtime.service import Subscription

log = logging.getLogger(__name__)

_BATCH = 1000
_LONG_POLL_MS = 2000
_SILENT_SECONDS = 60
_SASL = {
    "PLAIN": security.SASLPlaintext,
    "SCRAM-SHA-256": security.SASLScram256,
    "SCRAM-SHA-512": security.SASLScram512,
}


async def consume(runtime: Replica, lane: str, subscriptions: Sequence[Subscription]) -> None:
    kafka = runtime.kafka
    instance = runtime.settings.instance
    group = kafka.group(runtime.name, lane)
    kinds = [subscription.event for subscription in subscriptions]
    topics = sorted({topic for kind in kinds for topic in kind.topics()})
    await kafka.ensure_topics(topics)
    broker = KafkaBroker(
        list(kafka.settings.kafka_servers),
        security=_security(kafka),
        client_id=f"journey-{runtime.name}",
        consumer_only=True,
        apply_types=False,
        logger=None,
        # A pattern finds a new integration's topic only when the metadata is refreshed.
        metadata_max_age_ms=2000 if lane == "outside" else 60_000,
    )
    pattern = _outside_pattern(kafka, kinds, topics)
    positions = Positions(runtime, group)
    gaps = await report_gaps(runtime, group)
    listener = _Rebalances(lambda: subscriber.consumer, positions, gaps, is_static=bool(instance))
    subscriber = broker.subscriber(
        *(() if pattern else (kafka.prefix + topic for topic in topics)),
        pattern=pattern,
        group_id=group,
        group_instance_id=instance,
        ack_policy=AckPolicy.MANUAL,
        auto_offset_reset="earliest",
        fetch_max_wait_ms=_LONG_POLL_MS,
        isolation_level="read_committed",
        parser=_unparsed,
        listener=listener,
    )
    measuring = None
    dispatcher = Dispatcher(runtime, subscriptions)
    try:
        await broker.start()
        _fetch_all_partitions_together(subscriber.consumer)
        runtime.starting.discard(lane)
        if runtime.telemetry.exporting:
            reporting = _report_lag(runtime, lane, subscriber.consumer, dispatcher)
            measuring = asyncio.create_task(reporting)
        await _take_batches(subscriber, dispatcher, positions, kafka, group)
    except KafkaError as error:
        # Starting again resumes from the committed offsets, whatever had been read.
        raise Unavailable(f"Kafka can't be read ({type(error).__name__})") from error
    finally:
        if measuring is not None:
            measuring.cancel()
        await asyncio.wait([asyncio.create_task(broker.stop())], timeout=4)


class _Rebalances(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self,
        consumer: Callable[[], AIOKafkaConsumer],
        positions: Positions,
        gaps: Offsets,
        *,
        is_static: bool,
    ) -> None:
        self._consumer = consumer
        self._gaps = gaps
        self._positions = positions
        self._must_join_again = is_static

    async def on_partitions_revoked(self, revoked: Set[TopicPartition]) -> None:
        pass

    async def on_partitions_assigned(self, assigned: Set[TopicPartition]) -> None:
        self._positions.are_stale = True
        if self._must_join_again:
            # Kafka hands a static member that comes back its old partitions, whatever it now
            # subscribes to. Only a second join, as a known member, makes the group rebalance.
            self._must_join_again = False
            self._consumer()._coordinator.request_rejoin()
        # Past each gap, or the next start would report it again.
        if own := assigned & self._gaps.keys():
            await self._consumer().commit({key: self._gaps.pop(key) for key in own})


async def _report_lag(
    runtime: Replica, lane: str, consumer: AIOKafkaConsumer, dispatcher: Dispatcher
) -> None:
    """Of this replica's partitions. One that is waiting for records has none, so needn't ask."""
    kafka = runtime.kafka
    group = kafka.group(runtime.name, lane)
    while True:
        with contextlib.suppress(Unavailable):
            lag = 0 if dispatcher.is_idle else await _lag(kafka, group, consumer.assignment())
            runtime.telemetry.metrics.lag.set(lag, {"lane": lane})
        await asyncio.sleep(runtime.settings.metrics_seconds / 2)


async def _lag(kafka: Kafka, group: str, own: Set[TopicPartition]) -> int:
    """Other clients ask, so as not to cross the consumer's own rejoining."""
    topics = {partition.topic.removeprefix(kafka.prefix) for partition in own}
    starts, ends = await extent_of(kafka, topics)
    done = (await positions_of(kafka, {group: topics}, starts))[group]
    return sum(max(0, ends[partition] - at) for partition, at in done.items() if partition in own)


async def _take_batches(
    subscriber: Any, dispatcher: Dispatcher, positions: Positions, kafka: Kafka, group: str
) -> None:
    """One record wakes us at once, and whatever else is waiting joins it.

    We pull, because FastStream's own loop swallows errors and reads on, which loses records.
    """
    consumer: AIOKafkaConsumer = subscriber.consumer
    heard_at = time.monotonic()

    async def settle(fetched: list[Any]) -> None:
        if records := await positions.verified(consumer, fetched):
            await dispatcher.dispatch(records)
            await positions.commit(consumer, records)

    while True:
        fetched = []
        try:
            first = await subscriber.get_one(timeout=1 if positions.are_stale else CHECK_SECONDS)
            if first is not None:
                waiting = await consumer.getmany(timeout_ms=0, max_records=_BATCH - 1)
                fetched = [first.raw_message, *chain(*waiting.values())]
        except Exception as error:
            if not is_unreadable(error):
                raise
            await settle(await read_one_by_one(kafka, consumer, _BATCH))
            raise Unavailable("a record could not be read, so the consumer starts again") from None
        await settle(fetched)
        if fetched:
            heard_at = time.monotonic()
        elif time.monotonic() - heard_at >= _SILENT_SECONDS:
            await _require_members(kafka, group)
            heard_at = time.monotonic()


async def _require_members(kafka: Kafka, group: str) -> None:
    """After a broker's restart, aiokafka has been seen to stay out of its group without a word."""
    async with kafka.admin() as admin:
        (reply,) = await admin.describe_consumer_groups([group])
    _, _, state, *_ = reply.groups[0]
    if state in ("Empty", "Dead"):
        raise Unavailable("the consumer is no longer in its group, so it starts again")


def _fetch_all_partitions_together(consumer: Any) -> None:
    """Works around a stall in aiokafka, which has no public setting for it.

    Once a partition's records have waited 0.1 s for a busy handler, aiokafka starts a long poll
    without that partition. Its next records then wait until that poll times out.
    """
    consumer._fetcher._prefetch_backoff = 3600


async def _unparsed(record: Any) -> KafkaMessage:
    """FastStream's own parser fails on a null or non-UTF-8 header, and then skips the record."""
    return KafkaMessage(raw_message=record, body=b"", consumer=None)  # type: ignore[arg-type]


def _outside_pattern(kafka: Kafka, kinds: list[type[Event]], topics: list[str]) -> str | None:
    """It takes in our own topics, as a consumer can't have both a pattern and a list."""
    channels = [kind.channel for kind in kinds if issubclass(kind, ExternalEvent)]
    if not channels:
        return None
    start = re.escape(kafka.prefix + EXTERNAL_TOPICS)
    theirs = rf"{start}[0-9a-f-]+\.[0-9a-f-]+\.({'|'.join(channels)})"
    return f"^({'|'.join([theirs, *(re.escape(kafka.prefix + topic) for topic in topics)])})$"


def _security(kafka: Kafka) -> security.BaseSecurity:
    options = kafka.options()
    context = options.get("ssl_context")
    use_tls = kafka.settings.kafka_tls
    if "sasl_mechanism" not in options:
        return security.BaseSecurity(context, use_tls)
    user = options["sasl_plain_username"]
    password = options["sasl_plain_password"]
    sasl: security.BaseSecurity = _SASL[options["sasl_mechanism"]](user, password, context, use_tls)
    return sasl

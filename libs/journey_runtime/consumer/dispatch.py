"""Hands records to their handlers so that each takes effect exactly once, or is dead-lettered."""

import asyncio
import contextlib
import logging
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any
from uuid import UUID

from opentelemetry.trace import SpanKind

from journey_contracts.base import Event
from journey_contracts.external import OutsideEventAnswered
from journey_runtime.consumer import inbox_store
from journey_runtime.failures import Hopeless
from journey_runtime.failures.retries import (
    TRIES,
    backoff_seconds,
    log_message,
    retry_transient,
    user_message,
)
from journey_runtime.kafka.dead_letters import dead_letter
from journey_runtime.kafka.delivery import Delivery, decode, external_origin, sender_of
from journey_runtime.kafka.envelope import CloudEvent, MalformedEvent
from journey_runtime.observability.telemetry import SPANS_PER_BATCH, traceparent_of
from journey_runtime.replica import Replica
from journey_runtime.service import Subscription
from journey_runtime.work import Work

log = logging.getLogger(__name__)

_BETWEEN_BATCHES_SECONDS = 0.5


class Dispatcher:
    def __init__(self, runtime: Replica, subscriptions: Sequence[Subscription]) -> None:
        self._runtime = runtime
        self._subscriptions = subscriptions
        self._types = {kind.event_type: kind for kind, _, _ in subscriptions}
        self._busy_until = -math.inf

    @property
    def is_idle(self) -> bool:
        """For longer than the pause between two batches of a backlog."""
        return time.monotonic() > self._busy_until

    async def dispatch(self, records: Sequence[Any]) -> None:
        """Returns once every record has taken effect or is a dead letter."""
        self._busy_until = math.inf
        prefix = self._runtime.kafka.prefix
        by_institution: defaultdict[UUID, list[Delivery]] = defaultdict(list)
        for record in records:
            try:
                delivery = decode(record, record.topic.removeprefix(prefix), self._types)
            except MalformedEvent as fault:
                await retry_transient(partial(self._dead_letter_malformed, record, str(fault)))
            else:
                by_institution[delivery.institution].append(delivery)
        for deliveries in by_institution.values():
            await self._settle(deliveries)
        self._busy_until = time.monotonic() + _BETWEEN_BATCHES_SECONDS
        self._runtime.telemetry.metrics.consumed.add(len(records), {"messaging.system": "kafka"})

    async def _settle(self, deliveries: list[Delivery], failures: int = 0) -> None:
        try:
            await retry_transient(partial(self._handle, deliveries))
        except Exception as error:
            if len(deliveries) > 1:
                # Halving finds the bad one, and lets the others go through in order.
                middle = len(deliveries) // 2
                await self._settle(deliveries[:middle])
                await self._settle(deliveries[middle:])
            elif isinstance(error, Hopeless) or failures + 1 == TRIES:
                await retry_transient(partial(self._dead_letter, deliveries[0], error))
            else:
                log.exception("handling %s failed", deliveries[0].event.event_type)
                await asyncio.sleep(backoff_seconds(error, failures))
                await self._settle(deliveries, failures + 1)

    async def _handle(self, deliveries: list[Delivery]) -> None:
        async with self._runtime.work(deliveries[0].institution) as work:
            if self._runtime.service.migrations is not None:
                deliveries = await inbox_store.first_seen(work, deliveries)
            for kind, run in groupby(deliveries, lambda delivery: type(delivery.event)):
                together = list(run)
                for subscription in self._subscriptions:
                    if subscription.event is kind:
                        alone = ([delivery] for delivery in together)
                        for batch in [together] if subscription.takes_list else alone:
                            await self._call(subscription, batch, work)

    async def _call(self, subscription: Subscription, batch: list[Delivery], work: Work) -> None:
        runtime = self._runtime
        kind = subscription.event
        record = batch[0].record
        telemetry = runtime.telemetry
        name = f"process {kind.event_type}"
        stage: dict[str, str | int] = {
            "messaging.system": "kafka",
            "messaging.operation.name": "process",
            "messaging.destination.template": kind.event_type,
        }
        attributes = stage | {
            "messaging.operation.type": "process",
            "messaging.destination.name": record.topic,
            "messaging.consumer.group.name": runtime.kafka.group(runtime.name, kind.lane),
        }
        if len(batch) > 1:
            attributes["messaging.batch.message_count"] = len(batch)
        else:
            attributes["messaging.destination.partition.id"] = str(record.partition)
            attributes["messaging.kafka.offset"] = record.offset
        first, *others = dict.fromkeys(delivery.traceparent for delivery in batch)
        spans = {
            parent: telemetry.start_span(name, SpanKind.CONSUMER, attributes, parent)
            for parent in others[:SPANS_PER_BATCH]
            if parent and telemetry.exporting
        }
        events = [delivery.event for delivery in batch]
        began = time.monotonic()
        try:
            with telemetry.span(name, SpanKind.CONSUMER, attributes, first) as span:
                continued = {key: traceparent_of(other_span) for key, other_span in spans.items()}
                work.take(batch, continued | {first: traceparent_of(span)})
                await subscription.handler(events if subscription.takes_list else events[0], work)
        finally:
            telemetry.metrics.handler_seconds.record(time.monotonic() - began, stage)
            for other_span in spans.values():
                other_span.end()

    async def _dead_letter(self, delivery: Delivery, error: Exception) -> None:
        reason = user_message(error)
        cause = log_message(error)
        if delivery.sender is not None:
            refusal: Event | None = OutsideEventAnswered.reject(delivery.sender, reason)
        else:
            refusal = delivery.event.refusal(self._runtime.name, reason)
        with self._runtime.telemetry.span("dead-letter", traceparent=delivery.traceparent):
            await self._dead_letter_and_notify(
                delivery.record, cause, delivery.institution, refusal
            )

    async def _dead_letter_malformed(self, record: Any, cause: str) -> None:
        origin = external_origin(record.topic.removeprefix(self._runtime.kafka.prefix))
        if origin is None:
            await self._dead_letter_and_notify(record, cause, None, None)
            return
        institution, integration = origin
        attributes: dict[str, str] = {}
        with contextlib.suppress(MalformedEvent):
            attributes = CloudEvent.from_kafka(record.headers, record.value).attributes
        refusal = OutsideEventAnswered.reject(sender_of(integration, attributes), cause)
        await self._dead_letter_and_notify(record, cause, institution, refusal)

    async def _dead_letter_and_notify(
        self, record: Any, cause: str, institution: UUID | None, refusal: Event | None
    ) -> None:
        runtime = self._runtime
        await dead_letter(runtime.kafka, runtime.name, record, cause, institution)
        if institution is not None and refusal is not None:
            async with runtime.work(institution) as work:
                work.publish(refusal)
        runtime.telemetry.metrics.dead_letters.add(1)
        log.error("dead letter from %s: %s", record.topic, cause)

"""Moves a service's outbox to Kafka, and wakes its job worker."""

import asyncio
import logging
import time
from collections import Counter
from itertools import islice

from asyncpg import Record
from opentelemetry.trace import Span, SpanKind

from journey_runtime.failures import Unavailable
from journey_runtime.failures.retries import wait_for_wakeup
from journey_runtime.kafka.client import Kafka
from journey_runtime.kafka.envelope import Outgoing
from journey_runtime.observability.telemetry import SPANS_PER_BATCH
from journey_runtime.outbox import store
from journey_runtime.outbox.sent_events import CHECK_SECONDS, Sent, SentEvents
from journey_runtime.replica import Replica

log = logging.getLogger(__name__)

_POLL_SECONDS = 2


async def relay_outbox(runtime: Replica) -> None:
    """Every replica listens, and the one that holds the lock sends."""
    database = runtime.database
    wakes = {"outbox": asyncio.Event(), "jobs": runtime.jobs_waiting}
    db = await database.dedicated_connection()
    try:
        await db.add_listener(database.schema, lambda *notice: wakes[str(notice[-1])].set())
        db.add_termination_listener(lambda _: wakes["outbox"].set())
        await db.execute(store.SET_UP_SESSION)
        while not await db.fetchval(store.TRY_RELAY_LOCK, timeout=30):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        await runtime.kafka.producer()
        sent_events = await SentEvents.load(runtime, db)
        backing_off: dict[str, float] = {}
        while True:
            backing_off = {
                topic: end for topic, end in backing_off.items() if end > time.monotonic()
            }
            await sent_events.check_if_due()
            rows = await db.fetch(store.UNSENT, list(backing_off), timeout=30)
            if not rows:
                await wait_for_wakeup(
                    wakes["outbox"], _POLL_SECONDS if backing_off else CHECK_SECONDS
                )
                continue
            spans = _start_spans(runtime, rows) if runtime.telemetry.exporting else []
            sent = await _send(runtime.kafka, rows, backing_off)
            # Or an outage would add to these traces for as long as it lasts.
            for span in spans if len(sent) == len(rows) else ():
                span.end()
            await sent_events.keep(sent)
            runtime.telemetry.metrics.sent.add(len(sent), {"messaging.system": "kafka"})
    finally:
        db.terminate()


def _start_spans(runtime: Replica, rows: list[Record]) -> list[Span]:
    """One for each trace and topic. The gap before it is the time spent in the outbox."""
    counts = Counter((row["traceparent"], row["topic"], row["type"]) for row in rows)
    spans = []
    for (parent, topic, kind), count in islice(counts.items(), SPANS_PER_BATCH):
        attributes: dict[str, str | int] = {
            "messaging.system": "kafka",
            "messaging.operation.name": "send",
            "messaging.operation.type": "send",
            "messaging.destination.name": runtime.kafka.prefix + topic,
            "messaging.destination.template": kind,
        }
        attributes |= {"messaging.batch.message_count": count} if count > 1 else {}
        if parent:
            start = runtime.telemetry.start_span
            spans.append(start(f"send {kind}", SpanKind.CLIENT, attributes, parent))
    return spans


async def _send(kafka: Kafka, rows: list[Record], backing_off: dict[str, float]) -> list[Sent]:
    """A topic that refuses events is left alone for a while, so that the others go on."""
    try:
        receipts = await kafka.send([Outgoing._make(row[1:]) for row in rows])
    except Unavailable as error:
        topic, *others = dict.fromkeys(row["topic"] for row in rows)
        if others:
            parts = ([row for row in rows if row["topic"] == name] for name in (topic, *others))
            return [sent for part in parts for sent in await _send(kafka, part, backing_off)]
        log.warning("waiting to send to %s: %s", topic, error)
        backing_off[topic] = time.monotonic() + _POLL_SECONDS
        return []
    return [Sent(row[0], receipt) for row, receipt in zip(rows, receipts, strict=True)]

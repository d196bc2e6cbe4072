"""Pruning, and the metrics of what is waiting."""

import asyncio
from uuid import uuid4

import pytest

from journey_contracts.common_events import CostIncurred
from journey_runtime import Job, Unavailable
from journey_runtime.consumer.polling import _require_members
from journey_runtime.observability.telemetry import current_telemetry
from journey_runtime.server import pruning
from journey_school.budgets.spending_limit import record_cost
from tests.harness.collector import Collector
from tests.harness.sample_service import NoteTaken, migrated, serving
from tests.harness.waiting import eventually


async def test_only_what_is_old_and_done_with_is_pruned(corner, tmp_path, sql, monkeypatch):
    monkeypatch.setattr(pruning, "_AT_ONCE", 2)
    ages = "(SELECT days::text AS name, now() - days * interval '1 day' AS at"
    ages += " FROM unnest('{29,31,32,33,400}'::integer[]) AS days) AS ages"
    async with await migrated(corner, tmp_path) as runtime:
        await runtime.open()
        await sql(f"INSERT INTO notes.inbox SELECT gen_random_uuid(), name, at FROM {ages}")
        await sql(
            "INSERT INTO notes.idempotent_replies "
            f"SELECT gen_random_uuid(), '', name, '', '', at FROM {ages}"
        )
        await sql(
            f"""
            INSERT INTO notes.jobs (institution, name, payload, actor, traceparent, due_at, failure)
            SELECT gen_random_uuid(), name, '{{}}', '', '', at, nullif(name, '400') FROM {ages}
            """
        )
        await pruning.prune(runtime)
    assert await sql("SELECT mark FROM notes.inbox") == ["29"]
    assert await sql("SELECT key FROM notes.idempotent_replies") == ["29"]
    assert await sql("SELECT name FROM notes.jobs ORDER BY name") == ["29", "400"]


async def test_a_consumer_can_tell_that_its_group_is_empty(corner, tmp_path):
    async def on_note(note: NoteTaken, work):
        pass

    async with serving(await migrated(corner, tmp_path, consumes=[on_note])) as runtime:
        kafka = runtime.kafka
        await _require_members(kafka, kafka.group("notes"))
    with pytest.raises(Unavailable, match="no longer in its group"):
        await _require_members(kafka, kafka.group("notes"))


class Wait(Job):
    pass


async def test_metrics_show_a_stuck_consumer_outbox_and_job_and_what_was_paid(
    corner, tmp_path, sql
):
    freed = asyncio.Event()

    async def on_note(note: NoteTaken, work):
        await freed.wait()

    async def wait(job: Wait, run):
        raise Unavailable("down", retry_after=0)

    with Collector() as collector:
        watched = {"JOURNEY_OTLP_ENDPOINT": collector.url, "JOURNEY_METRICS_SECONDS": "0.2"}
        made = await migrated(corner | watched, tmp_path, consumes=[on_note], jobs=[wait])

        def reads(name, *attributes):
            return collector.readings()[name].get(attributes, -1)

        async with serving(made) as runtime:
            current_telemetry.set(runtime.telemetry)
            async with runtime.work(uuid4()) as work:
                for text in "abc":
                    work.publish(NoteTaken(text=text))
                work.publish(NoteTaken(text="d"), topic="no topic has spaces")
                record_cost(
                    work, CostIncurred(service="notes", model="m", input_tokens=7, dollars=0.5)
                )
                work.queue(Wait())
            await eventually(lambda: reads("journey.consumer.lag", "main") == 3)
            await eventually(lambda: reads("journey.jobs", "waiting") == 1)
            await eventually(lambda: reads("journey.outbox.age") > 0.5)
            assert (reads("journey.ready"), reads("journey.cost", "m")) == (1, 0.5)
            assert reads("gen_ai.client.token.usage", "m", "input") == 7
            freed.set()
            await sql("DELETE FROM notes.outbox")
            await eventually(lambda: reads("journey.consumer.lag", "main") == 0)
            await eventually(lambda: reads("journey.outbox.age") == 0)

import asyncio
import json
import subprocess

from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from journey_cli.operator.services import chosen_services
from journey_cli.topics.acls import acls_of
from journey_cli.topics.reconcile import OWN_TOPICS, reconcile_topics
from journey_contracts.external import external_topic
from journey_runtime.failures.retries import retry_transient
from journey_runtime.kafka.catch_up import CatchUp
from journey_runtime.kafka.client import Kafka
from journey_runtime.settings import KafkaSettings, load_settings
from tests.harness.installation import JOURNEY, outside_environment, own_corner
from tests.harness.waiting import run, until

CHUNKED = "journey.document.chunked.v1"


def test_topics_are_made_and_then_follow_the_settings_and_keep_their_others(stores, monkeypatch):
    monkeypatch.setattr("journey_cli.topics.reconcile.OWN_TOPICS", (CHUNKED,))
    with own_corner(stores) as corner:

        def differences(dry_run=False, **changes):
            kafka = Kafka(load_settings(KafkaSettings, corner | changes))
            return [each[1:] for each in run(reconcile_topics(kafka, dry_run=dry_run))]

        async def config(**changes):
            kafka = Kafka(load_settings(KafkaSettings, corner))
            topic = ConfigResourceType.TOPIC, kafka.prefix + CHUNKED
            async with kafka.admin() as admin:
                if changes:
                    await admin.alter_configs([ConfigResource(*topic, changes)])
                (reply,) = await admin.describe_configs([ConfigResource(*topic)])
            return dict(entry[:2] for entry in reply.resources[0][4])

        assert differences(dry_run=True) == differences() == [("exists", None, "yes", True)]
        until(lambda: differences(dry_run=True) == [])
        run(config(**{"segment.ms": "600000", "min.insync.replicas": "1"}))
        until(lambda: differences(dry_run=True))
        larger = {"JOURNEY_KAFKA_PARTITIONS": "3", "JOURNEY_KAFKA_RETENTION_DAYS": "1"}
        assert differences(**larger, JOURNEY_KAFKA_REPLICAS="3") == [
            ("replicas", "1", "3", False),
            ("partitions", "2", "3", True),
            ("message.timestamp.type", None, "LogAppendTime", True),
            ("retention.ms", None, "86400000", True),
        ]
        until(lambda: len(differences(dry_run=True, **larger)) == 1)
        assert differences(**larger) == [("flush.messages", None, "1", True)]
        until(lambda: differences(dry_run=True, **larger) == [])
        now = run(config())
        assert (now["segment.ms"], now["min.insync.replicas"]) == ("600000", "1")

        command = [*JOURNEY, "topics", "apply", "--dry-run", "--json"]
        printed = subprocess.check_output(command, env=outside_environment() | corner)
        assert all(it["name"].startswith("test_") for it in json.loads(printed)["acls"])


def test_each_user_may_write_only_what_it_sends():
    theirs = [external_topic("school", "lms", each) for each in ("uploads", "results")]
    acls = acls_of(chosen_services([]), [*OWN_TOPICS, *theirs])

    def may(operation, topic):
        covering = (
            it for it in acls if topic == it.name or (it.is_prefix and topic.startswith(it.name))
        )
        users = {it.user for it in covering if it[1:3] == (operation, "topic")}
        return {each.removeprefix("journey-") for each in users} - {"operator", "sync-retry"}

    assert may("Write", "journey.task.decided.v1") == {"review"}
    assert may("Write", "journey.graph.patch.issued.v1.exams") == {"exams"}
    assert may("Read", "journey.item.drafted.v1") == {"item-bank"}
    assert may("Write", theirs[0]) == {"accounts", "integration-lms"}
    assert may("Write", theirs[1]) == {"accounts"}


def test_a_running_reader_waits_for_a_new_topic_and_for_its_new_partitions(stores, monkeypatch):
    monkeypatch.setattr("journey_cli.topics.reconcile.OWN_TOPICS", (CHUNKED,))

    async def grow(corner):
        reader = Kafka(load_settings(KafkaSettings, corner))
        catch_up = CatchUp(reader)

        async def watch(count):
            settings = corner | {"JOURNEY_KAFKA_PARTITIONS": str(count)}
            await reconcile_topics(Kafka(load_settings(KafkaSettings, settings)), dry_run=False)
            async with asyncio.timeout(30):
                while len(await retry_transient(lambda: catch_up.end_offsets([CHUNKED]))) < count:
                    pass

        try:
            assert await catch_up.end_offsets([CHUNKED]) == {}
            await watch(2)
            monkeypatch.setattr("journey_runtime.kafka.catch_up._PARTITIONS_FRESH_SECONDS", 0)
            await watch(3)
        finally:
            await reader.close()

    with own_corner(stores) as corner:
        run(grow(corner))

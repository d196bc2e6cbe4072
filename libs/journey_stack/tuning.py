"""How each server is configured, whether it runs natively or in a container."""

import os
import re
from dataclasses import dataclass

from journey_stack.addresses import KAFKA_USER
from journey_stack.errors import StackError
from journey_stack.ports import LOOPBACK

KAFKA_VERSION = "4.3.2"
NEO4J_VERSION = "5.26.30"

KAFKA_HEAP_MB = 384


@dataclass(frozen=True)
class Neo4jMemory:
    heap_mb: int
    page_cache_mb: int

    @classmethod
    def from_environment(cls) -> "Neo4jMemory":
        return cls(
            heap_mb=_megabytes("JOURNEY_NEO4J_HEAP", default=640, least=256),
            page_cache_mb=_megabytes("JOURNEY_NEO4J_PAGE_CACHE", default=256, least=16),
        )


def postgres() -> dict[str, str]:
    settings = {"max_connections": "200"}
    for option in os.environ.get("JOURNEY_POSTGRES_OPTIONS", "").split():
        name, _, value = option.partition("=")
        if not (re.fullmatch(r"[\w.]+", name) and value):
            raise StackError(
                f"JOURNEY_POSTGRES_OPTIONS has {option!r}. Give settings with spaces between "
                "them, such as shared_buffers=2GB max_wal_size=4GB."
            )
        settings[name] = value
    return settings


def kafka(port: int, controller_port: int, password: str, bind: str = LOOPBACK) -> dict[str, str]:
    login = (
        "org.apache.kafka.common.security.plain.PlainLoginModule required "
        f'username="{KAFKA_USER}" password="{password}" user_{KAFKA_USER}="{password}";'
    )
    return {
        "process.roles": "broker,controller",
        "node.id": "1",
        "controller.quorum.voters": f"1@{LOOPBACK}:{controller_port}",
        "listeners": f"CLIENT://{bind}:{port},CONTROLLER://{LOOPBACK}:{controller_port}",
        "advertised.listeners": f"CLIENT://{LOOPBACK}:{port}",
        "controller.listener.names": "CONTROLLER",
        "inter.broker.listener.name": "CLIENT",
        "listener.security.protocol.map": "CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
        "sasl.enabled.mechanisms": "PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        "sasl.mechanism.controller.protocol": "PLAIN",
        "listener.name.client.plain.sasl.jaas.config": login,
        "listener.name.controller.plain.sasl.jaas.config": login,
        "auto.create.topics.enable": "false",
        # A lone broker has no other copy, so it syncs each write before it acknowledges it.
        "log.flush.interval.messages": "1",
        "log.message.timestamp.type": "LogAppendTime",
        "offsets.topic.replication.factor": "1",
        "offsets.topic.num.partitions": "1",
        "group.initial.rebalance.delay.ms": "0",
        "log.cleaner.dedupe.buffer.size": "8388608",
        # Or an idle controller would write and sync an empty record twice a second.
        "metadata.max.idle.interval.ms": "0",
        "num.network.threads": "2",
        "num.io.threads": "4",
        # After a crash the broker has to wait for its old session to run out: 9 s by default.
        "broker.session.timeout.ms": "4000",
        "broker.heartbeat.interval.ms": "500",
    }


def neo4j(memory: Neo4jMemory) -> dict[str, str]:
    return {
        "server.http.enabled": "false",
        "server.https.enabled": "false",
        "dbms.usage_report.enabled": "false",
        "server.bolt.telemetry.enabled": "false",
        "dbms.security.auth_enabled": "true",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "server.memory.pagecache.size": f"{memory.page_cache_mb}m",
        # Without a cap, one large delete runs the heap out.
        "dbms.memory.transaction.total.max": f"{memory.heap_mb * 5 // 16}m",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "16m",
        "db.tx_log.rotation.retention_policy": "2 files",
        "db.transaction.timeout": "60s",
        # Cuts a stop from 10 s to under one.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }


def _megabytes(variable: str, default: int, least: int) -> int:
    text = os.environ.get(variable, "").strip()
    if not text:
        return default
    size = re.fullmatch(r"([0-9]+)([mg])", text.lower())
    megabytes = int(size[1]) * (1024 if size[2] == "g" else 1) if size else 0
    if megabytes < least:
        raise StackError(
            f"{variable} is {text!r}. Give a size of at least {least}m, such as {default}m or 2g."
        )
    return megabytes

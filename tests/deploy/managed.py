"""Stores set up as a provider would: TLS, SCRAM with ACLs, an owner who is no superuser, S3."""

import ipaddress
import secrets
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from aiokafka.protocol.admin import CreateAclsRequest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from journey_runtime.kafka.client import Kafka
from journey_runtime.registry import service_names
from journey_runtime.settings import KafkaSettings, load_settings, variable
from journey_stack import ports, processes, stores, tuning
from journey_stack.native import commands, downloads, programs
from tests.harness.installation import query
from tests.harness.waiting import run, until

_OPERATIONS = {"Read": 3, "Write": 4, "Create": 5, "Alter": 7, "Describe": 8}
_OPERATIONS |= {"DescribeConfigs": 10, "AlterConfigs": 11}
_RESOURCES, _LITERAL, _PREFIXED, _ALLOW = {"topic": 2, "group": 3}, 3, 4, 3


def _certify(home):
    """One certificate for loopback, which signs itself."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Sample stores")
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(ports.LOOPBACK))])
    validity = now - timedelta(hours=1), now + timedelta(days=1)
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, *validity)
    made = made.add_extension(address, False).add_extension(x509.BasicConstraints(True, None), True)
    pem = serialization.Encoding.PEM
    public = made.sign(key, hashes.SHA256()).public_bytes(pem).decode()
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    private = key.private_bytes(pem, *plain).decode()
    files = {"public.crt": public, "private.key": private, "both.pem": private + public}
    return [str(home.write_private(f"tls/{name}", text)) for name, text in files.items()]


class Managed:
    def __init__(self, home):
        self.home = home
        self.certificate, self._key, self._both = _certify(home)
        self.kafka_port, self.s3_port = home.port("kafka-tls"), home.port("s3")
        self.passwords = {name: secrets.token_hex(12) for name in [*service_names(), "operator"]}

    @contextmanager
    def running(self):
        with pytest.MonkeyPatch.context() as patch:
            self._tune(patch)
            try:
                self.settings = stores.up(self.home, print)
                self._start_s3()
                yield self
            finally:
                processes.stop(self.home, "s3")
                stores.down(self.home)

    def _tune(self, patch):
        kafka, neo4j, run_command = tuning.kafka, tuning.neo4j, commands.run
        listener = f",MANAGED://{ports.LOOPBACK}:{self.kafka_port}"

        def with_a_managed_listener(*given):
            plain = kafka(*given)
            protocols = plain["listener.security.protocol.map"] + ",MANAGED:SASL_SSL"
            return plain | {
                **{key: plain[key] + listener for key in ("listeners", "advertised.listeners")},
                "listener.security.protocol.map": protocols,
                "listener.name.managed.sasl.enabled.mechanisms": "SCRAM-SHA-512",
                "listener.name.managed.scram-sha-512.sasl.jaas.config": (
                    "org.apache.kafka.common.security.scram.ScramLoginModule required;"
                ),
                "ssl.keystore.type": "PEM",
                "ssl.keystore.location": self._both,
                "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users": "User:journey",
            }

        def with_users(title, argv, **options):
            if "kafka.tools.StorageTool" in argv:
                for name, password in self.passwords.items():
                    argv += [
                        "--add-scram",
                        f"SCRAM-SHA-512=[name=journey-{name},password={password}]",
                    ]
            return run_command(title, argv, **options)

        bolt = {
            "server.bolt.tls_level": "OPTIONAL",
            "dbms.ssl.policy.bolt.enabled": "true",
            "dbms.ssl.policy.bolt.base_directory": str(self.home.path / "tls"),
        }
        tls = {"ssl": "on", "ssl_cert_file": self.certificate, "ssl_key_file": self._key}
        patch.setattr(tuning, "kafka", with_a_managed_listener)
        patch.setattr(tuning, "neo4j", lambda memory: neo4j(memory) | bolt)
        patch.setattr(tuning, "postgres", (tuning.postgres() | tls).copy)
        patch.setattr(commands, "run", with_users)

    def _start_s3(self):
        folder, buckets = downloads.folder("s3-server"), self.home.path / "buckets"
        programs.download("rclone", ["rclone"], folder, print)
        (buckets / "originals").mkdir(parents=True)
        address, login = f"{ports.LOOPBACK}:{self.s3_port}", f"journey,{self.home.secret('s3')}"
        serving = "serve", "s3", buckets, "--addr", address, "--auth-key", login
        processes.start(self.home, "s3", [folder / "bin" / "rclone", *serving])
        until(lambda: not ports.is_free(self.s3_port))

    def new_database(self, name):
        """Gives the Secret of the stores, and the chart's values."""
        server, password = self.settings["JOURNEY_POSTGRES_ADMIN_URL"], self.home.secret(name)
        run(query(server, f"CREATE ROLE {name} LOGIN CREATEROLE PASSWORD '{password}'"))
        run(query(server, f"CREATE DATABASE {name} OWNER {name}"))
        run(query(f"{server.rpartition('/')[0]}/{name}", "CREATE EXTENSION vector"))
        port, trust = self.home.remembered_port("postgres"), f"sslrootcert={self.certificate}"
        url = f"postgresql://{name}:{password}@{ports.LOOPBACK}:{port}/{name}"
        secret = {
            "JOURNEY_POSTGRES_ADMIN_URL": f"{url}?sslmode=verify-full&{trust}",
            "JOURNEY_NEO4J_PASSWORD": self.settings["JOURNEY_NEO4J_PASSWORD"],
            "AWS_ACCESS_KEY_ID": "journey",
            "AWS_SECRET_ACCESS_KEY": self.home.secret("s3"),
            **{variable("kafka_password", who): it for who, it in self.passwords.items()},
        }
        s3 = {"AWS_ENDPOINT": f"http://{ports.LOOPBACK}:{self.s3_port}", "AWS_ALLOW_HTTP": "true"}
        kafka = {"servers": f"{ports.LOOPBACK}:{self.kafka_port}", "replicas": 1, "partitions": 2}
        return secret, {
            "postgres": {"host": ports.LOOPBACK, "port": port, "database": name},
            "kafka": kafka,
            "neo4j": {"url": self.settings["JOURNEY_NEO4J_URL"].replace("bolt:", "neo4j+s:")},
            "originals": {"s3": f"s3://originals/{name}", "env": s3},
            "trust": {"configMap": "sample"},
            "otlpEndpoint": "",
        }

    def grant(self, acls):
        """As Kafka's own administrator."""
        creations = [
            (
                *(_RESOURCES[it["resource"]], it["name"]),
                _PREFIXED if it["is_prefix"] else _LITERAL,
                *(f"User:{it['user']}", "*", _OPERATIONS[it["operation"]], _ALLOW),
            )
            for it in acls
        ]

        async def create():
            async with Kafka(load_settings(KafkaSettings, self.settings)).admin() as admin:
                for each in creations:
                    reply = await admin._send_request(CreateAclsRequest(*each))
                    assert reply.creation_responses[0][0] == 0

        run(create())

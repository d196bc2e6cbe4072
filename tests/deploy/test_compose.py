import contextlib
import hashlib
import io
import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from journey_cli.api import OperatorSettings
from journey_cli.operator.secrets import secrets
from journey_runtime.migrator import MigrationSettings
from journey_runtime.registry import load_service, service_names
from journey_runtime.settings import KafkaSettings, Settings, load_settings, variable
from journey_stack import containers as local
from journey_stack.addresses import DEFAULT_PORTS
from tests.deploy import compose
from tests.deploy.tools import output_of

each_service = pytest.mark.parametrize("name", service_names())

KEYS = {"JOURNEY_ANTHROPIC_API_KEY": "key-of-claude", "JOURNEY_VOYAGE_API_KEY": "key-of-voyage"}
WATCHING = "collector", "jaeger", "prometheus", "grafana"
STORE_PASSWORDS = {
    "postgres": "JOURNEY_ADMIN_POSTGRES_PASSWORD",
    "kafka": "JOURNEY_KAFKA_PASSWORD",
    "neo4j": "JOURNEY_NEO4J_PASSWORD",
}


@pytest.fixture(scope="module")
def dotenv():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        secrets()
    pairs = (line.split("=", 1) for line in printed.getvalue().splitlines())
    return {name: value.strip("'") for name, value in pairs}


@pytest.fixture(scope="module")
def containers(dotenv):
    return compose.containers(dotenv | KEYS)


def settings_of(containers, name):
    return load_service(name).load_settings(containers[name]["environment"])


def held_by(container, known):
    text = json.dumps(container)
    return {name for name, secret in known.items() if json.dumps(secret)[1:-1] in text}


def test_compose_itself_reads_the_file_as_these_tests_do(containers, dotenv):
    asked = "--profile", "operator", "config", "--format", "json"
    read = json.loads(output_of("docker-compose", *asked, env=dotenv | KEYS))["services"]
    assert {name: each.get("environment") for name, each in read.items()} == {
        name: each.get("environment") for name, each in containers.items()
    }
    for volume in (each for name in WATCHING for each in read[name]["volumes"]):
        assert volume["type"] == "volume" or Path(volume["source"]).is_dir()


def test_the_operator_has_every_services_settings(containers):
    environment = containers["operator"]["environment"]
    assert load_settings(OperatorSettings, environment).url == "http://gateway:8000"
    for name in service_names():
        given, own = load_service(name).load_settings(environment), settings_of(containers, name)
        assert (given.secret, given.postgres_url) == (own.secret, own.postgres_url)


def test_every_installed_service_has_a_container_that_runs_it_alone(containers):
    assert containers.keys() == {
        *service_names(),
        *STORE_PASSWORDS,
        *WATCHING,
        "migrate",
        "operator",
    }
    for name in service_names():
        assert containers[name]["command"] == ["run", name]
        assert containers[name]["image"] == containers["migrate"]["image"]


@each_service
def test_a_service_accepts_its_settings_and_can_find_every_other(name, containers):
    urls = settings_of(containers, name).service_urls
    assert urls == {other: f"http://{other}:8000" for other in service_names()}


@each_service
def test_a_service_gets_no_setting_that_it_does_not_read(name, containers):
    assert containers[name]["environment"].keys() <= set(
        map(variable, load_service(name).settings.model_fields)
    )


@each_service
def test_a_service_holds_the_secrets_that_it_needs_and_no_others(name, containers, dotenv):
    service = load_service(name)
    reads = service.settings.model_fields
    needs = {
        variable("postgres_password", name): service.migrations is not None,
        variable("secret", name): service.calls,
        variable("kafka_password"): service.uses_kafka,
        **{variable(own, name): own in reads for own in ("signing_seed", "secret_digests")},
        **{
            variable(shared): shared in reads
            for shared in ("neo4j_password", "anthropic_api_key", "voyage_api_key")
        },
    }
    needed = {secret for secret, is_needed in needs.items() if is_needed}
    assert held_by(containers[name], dotenv | KEYS) == needed


def test_accounts_knows_the_digest_of_the_secret_that_each_caller_holds(containers):
    digests = settings_of(containers, "accounts").secret_digests
    callers = [name for name in service_names() if load_service(name).calls]
    assert callers
    for name in callers:
        secret = settings_of(containers, name).secret.get_secret_value()
        assert digests[name] == hashlib.sha256(secret.encode()).hexdigest()


def test_migrate_makes_the_role_that_each_service_signs_in_with(containers, dotenv):
    environment = containers["migrate"]["environment"]
    owners = [name for name in service_names() if load_service(name).migrations]
    urls = {name: load_settings(Settings, environment, name).postgres_url for name in owners}
    assert urls == {name: settings_of(containers, name).postgres_url for name in owners}
    assert len({urlsplit(url.get_secret_value()).username for url in urls.values()}) == len(owners)
    assert held_by(containers["migrate"], dotenv | KEYS) == {
        *(variable("postgres_password", name) for name in [*owners, "admin"]),
        variable("kafka_password"),
    }


def test_clients_are_given_the_stores_own_addresses_and_passwords(containers):
    postgres, kafka, neo4j = (containers[name]["environment"] for name in STORE_PASSWORDS)
    migrate = containers["migrate"]["environment"]

    admin = load_settings(MigrationSettings, migrate).postgres_admin_url.get_secret_value()
    password, database = postgres["POSTGRES_PASSWORD"], postgres["POSTGRES_DB"]
    assert admin == f"postgresql://postgres:{password}@postgres/{database}"

    client = load_settings(KafkaSettings, migrate)
    assert kafka["KAFKA_ADVERTISED_LISTENERS"] == f"CLIENT://{client.kafka_servers[0]}"
    login = f'user_{client.kafka_user}="{client.kafka_password.get_secret_value()}"'
    assert login in kafka["KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG"]

    graph = settings_of(containers, "graph-writer")
    assert graph.neo4j_url == "bolt://neo4j:7687"
    assert neo4j["NEO4J_AUTH"] == f"{graph.neo4j_user}/{graph.neo4j_password.get_secret_value()}"


@pytest.mark.parametrize("store", STORE_PASSWORDS)
def test_a_store_is_set_up_as_journey_up_sets_it_up(store, containers, dotenv, monkeypatch):
    monkeypatch.delenv("JOURNEY_NEO4J_HEAP", raising=False)
    monkeypatch.delenv("JOURNEY_NEO4J_PAGE_CACHE", raising=False)
    monkeypatch.delenv("JOURNEY_POSTGRES_OPTIONS")
    described = local.describe(store, DEFAULT_PORTS[store], dotenv[STORE_PASSWORDS[store]])
    on_a_network = {
        "postgres": {"POSTGRES_DB": "journey"},
        "kafka": {"KAFKA_ADVERTISED_LISTENERS": "CLIENT://kafka:9092"},
    }
    container = containers[store]
    assert container["image"] == described.image
    assert container["environment"] == described.environment | on_a_network.get(store, {})
    assert tuple(container.get("command", ())) == described.command
    assert container["volumes"] == [f"{store}:{described.data_folder}"]
    assert held_by(container, dotenv | KEYS) == {STORE_PASSWORDS[store]}


def test_services_start_after_the_migration_and_it_after_its_stores(containers):
    assert containers["migrate"]["depends_on"] == {
        store: {"condition": "service_healthy"} for store in ("postgres", "kafka")
    }
    assert all(containers[store]["healthcheck"]["test"] for store in STORE_PASSWORDS)
    for name in service_names():
        waits_for = containers[name]["depends_on"]["migrate"]
        assert waits_for == {"condition": "service_completed_successfully"}


def test_only_the_gateway_and_the_dashboards_are_published_and_only_on_loopback(containers):
    published = {name: each["ports"] for name, each in containers.items() if "ports" in each}
    ports = {"gateway": 8000, "jaeger": 16686, "grafana": 3000}
    assert published == {name: [f"127.0.0.1:{port}:{port}"] for name, port in ports.items()}


def test_originals_are_kept_on_a_volume(containers):
    folder = settings_of(containers, "ingest").originals
    assert containers["ingest"]["volumes"] == [f"originals:{folder}"]


def test_without_keys_the_built_in_providers_work(dotenv):
    keyless = compose.containers(dotenv)
    assert settings_of(keyless, "embed").voyage_api_key is None
    assert settings_of(keyless, "extract").anthropic_api_key is None
    assert settings_of(keyless, "generation").anthropic_api_key is None


def test_no_secret_has_a_default(containers, dotenv):
    used = held_by(containers, dotenv)
    assert used >= set(STORE_PASSWORDS.values())
    for name in used:
        with pytest.raises(compose.MissingVariable, match=name):
            compose.containers(dotenv | {name: ""})

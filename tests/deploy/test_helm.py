import re
from importlib import metadata
from urllib.parse import urlsplit

import pytest
import yaml

from journey_cli.operator.services import admin_url, chosen_services, with_their_urls
from journey_runtime.registry import load_service, service_names
from journey_runtime.settings import variable
from tests.deploy import compose
from tests.deploy.chart import CHART, container_of, environment_of, generated_secret, rendered
from tests.deploy.tools import output_of, run_tool
from tools import ROOT

STORES = {
    "JOURNEY_POSTGRES_ADMIN_URL": "postgresql://owner:its-password@postgres.example/journey",
    "JOURNEY_SMTP_URL": "smtp://mailer:its-password@mail.example",
    "JOURNEY_MAIL_FROM": "journey@school.example",
    **{
        name: f"the {name}"
        for name in (
            *(variable("kafka_password", each) for each in [*service_names(), "operator"]),
            *(variable(f"{each}_api_key") for each in ("anthropic", "voyage", "umls")),
            *(variable("neo4j_password"), "AWS_SECRET_ACCESS_KEY"),
        )
    },
}
HELD = {"journey": generated_secret(), "journey-stores": STORES}


@pytest.fixture(scope="module")
def chart():
    return rendered()


def settings_of(chart, name):
    return load_service(name).load_settings(environment_of(chart["Deployment"][name], HELD))


def test_the_chart_passes_helms_lint_and_is_of_this_release():
    output_of("helm", "lint", "--strict", *CHART)
    described = yaml.safe_load((ROOT / CHART[0] / "Chart.yaml").read_text())
    assert described["appVersion"] == metadata.version("journey-os")


@pytest.mark.parametrize("name", service_names())
def test_a_service_gets_the_command_and_settings_that_the_system_tests_run_it_with(name, chart):
    deployment, proven = chart["Deployment"][name], compose.as_written()[name]
    assert container_of(deployment)["args"] == proven["command"]
    needed = {key for key, value in proven["environment"].items() if not value.endswith(":-}")}
    on_claims = {"JOURNEY_VOCABULARY_FOLDER", "JOURNEY_WITHDRAWALS"}
    assert needed - on_claims <= environment_of(deployment, HELD).keys()
    urls = settings_of(chart, name).service_urls
    assert urls == {
        key: f"http://{each['metadata']['name']}:8000" for key, each in chart["Service"].items()
    }


@pytest.mark.parametrize("name", service_names())
def test_a_service_holds_the_secrets_that_it_needs_and_no_others(name, chart):
    service = load_service(name)
    reads = service.settings.model_fields
    shared = "neo4j_password anthropic_api_key voyage_api_key umls_api_key smtp_url mail_from"
    needs = {
        variable("postgres_password", name): service.migrations,
        variable("secret", name): service.calls,
        variable("kafka_password", name): service.uses_kafka,
        "AWS_SECRET_ACCESS_KEY": service.files,
        **{variable(own, name): own in reads for own in ("signing_seed", "secret_digests")},
        **{variable(each): each in reads for each in shared.split()},
    }
    given = environment_of(chart["Deployment"][name], HELD).values()
    held = {key for secret in HELD.values() for key, value in secret.items() if value in given}
    assert held == {key for key, is_needed in needs.items() if is_needed}


def test_the_migration_makes_each_services_role_and_the_operator_has_every_setting(chart):
    migrate = environment_of(chart["Job"]["migrate"], HELD)
    _, *names = container_of(chart["Job"]["migrate"])["args"]
    made = {it.name: url for it, url in with_their_urls(chosen_services(names), migrate)}
    operator = environment_of(chart["Deployment"]["operator"], HELD)
    assert admin_url(migrate) == admin_url(operator)
    for service in chosen_services([]):
        own = settings_of(chart, service.name)
        assert made.get(service.name) == (own.postgres_url and own.postgres_url.get_secret_value())
        assert service.load_settings(operator).secret == own.secret
    assert {urlsplit(url).query.partition("&")[0] for url in made.values()} == {
        "sslmode=verify-full"
    }


def test_every_pod_is_confined_and_every_service_is_probed(chart):
    for name, workload in (chart["Deployment"] | chart["Job"]).items():
        pod, container = workload["spec"]["template"]["spec"], container_of(workload)
        assert (pod["securityContext"]["runAsNonRoot"], pod["enableServiceLinks"]) == (True, False)
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert {"requests", "limits"} <= container["resources"].keys()
        if name in service_names():
            probes = [
                container[f"{it}Probe"]["httpGet"]["path"] for it in ("liveness", "readiness")
            ]
            assert probes == ["/healthz", "/readyz"]
    (inside,) = chart["NetworkPolicy"]["services"]["spec"]["ingress"]
    assert inside["from"] == [
        {"podSelector": chart["NetworkPolicy"]["services"]["spec"]["podSelector"]}
    ]


def test_services_scale_on_their_own(chart):
    replicas = {name: each["spec"].get("replicas") for name, each in chart["Deployment"].items()}
    assert (replicas["exams"], replicas["review"], replicas["extract"]) == (2, 1, None)
    assert chart["HorizontalPodAutoscaler"].keys() == {"extract"}
    assert chart["PodDisruptionBudget"].keys() == {"gateway", "exams", "extract"}


def test_any_service_may_be_off_or_elsewhere_and_the_rest_still_start():
    off = {"hetionet-importer", "embed", "accounts"}
    chart = rendered(
        services={name: {"enabled": False} for name in off},
        elsewhere={"accounts": "http://accounts.other:8000"},
    )
    assert chart["Service"].keys() == {*service_names()} - off
    assert not off & {*container_of(chart["Job"]["migrate"])["args"]}
    operator = environment_of(chart["Deployment"]["operator"], HELD)
    for name in chart["Service"]:
        assert settings_of(chart, name).service_urls["accounts"] == "http://accounts.other:8000"
        load_service(name).load_settings(operator)
    assert "embed" not in settings_of(chart, "gateway").service_urls


@pytest.mark.parametrize(
    ("change", "told"),
    [("postgres.host=", "Set postgres.host"), ("services.exam.replicas=2", 'no service "exam"')],
)
def test_a_wrong_value_is_named(change, told):
    assert re.search(told, run_tool("helm", "template", *CHART, "--set", change).stderr)

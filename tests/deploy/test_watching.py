"""The alerts and the dashboard, under Prometheus's own tool."""

import re

import yaml

from journey_runtime.observability.telemetry import Telemetry
from journey_runtime.settings import Settings
from tests.deploy.tools import output_of
from tools import ROOT
from tools.generated import dashboard

FOLDER = ROOT / "deploy" / "watching"
(GROUP,) = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"]
ALERTS = {rule["alert"]: rule["expr"] for rule in GROUP["rules"]}
QUERIES = [
    it["expr"] for panel in dashboard.document()["panels"] for it in panel.get("targets", ())
]

_REQUESTS = "http_server_request_duration_seconds_count"
# A sample each minute, for an hour.
HEALTHY = {
    "journey_ready": "1+0x60",
    f'{_REQUESTS}{{http_response_status_code="200"}}': "0+100x60",
    f'{_REQUESTS}{{http_response_status_code="503"}}': "0+1x60",
    "journey_outbox_age_seconds": "1+0x60",
    'journey_consumer_lag{lane="main"}': "50+0x60",
    "messaging_client_consumed_messages_total": "0+500x60",
    "journey_jobs_age_seconds": "30+0x60",
    'journey_jobs{state="waiting"}': "0+0x60",
    "journey_graph_pending_age_seconds": "5+0x60",
    'journey_graph_unsynced{state="failed"}': "0+0x60",
    "journey_dead_letters_kept": "0+0x60",
    "journey_cost_total": "0+0.1x60",
}
FAULTS = {
    ("ServiceDown",): {"journey_ready": "1+0x30 0+0x30"},
    ("NoMetrics", "ServiceDown"): {"journey_ready": "1+0x30"},
    ("RequestsFailing",): {f'{_REQUESTS}{{http_response_status_code="503"}}': "0+20x60"},
    ("OutboxStuck",): {"journey_outbox_age_seconds": "0+60x60"},
    ("ConsumerStuck",): {"messaging_client_consumed_messages_total": "500+0x60"},
    ("ConsumerBehind",): {'journey_consumer_lag{lane="main"}': "20000+0x60"},
    ("JobsBehind",): {"journey_jobs_age_seconds": "0+60x60"},
    ("JobsWaiting",): {'journey_jobs{state="waiting"}': "2+0x60"},
    ("GraphBehind",): {"journey_graph_pending_age_seconds": "0+60x60"},
    ("GraphSyncFailed",): {'journey_graph_unsynced{state="failed"}': "0+0x50 3+0x10"},
    ("DeadLetters",): {"journey_dead_letters_kept": "1+0x60"},
    ("SpendingFast",): {"journey_cost_total": "0+2x60"},
    (): {},
}


def test_each_alert_fires_on_its_fault_and_on_no_other(tmp_path):
    assert {name for names in FAULTS for name in names} == ALERTS.keys()
    cases = [
        {
            "interval": "1m",
            "input_series": [{"series": k, "values": v} for k, v in (HEALTHY | fault).items()],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                    "eval_time": "1h",
                    "exp_samples": [
                        {"labels": f'{{alertname="{it}"}}', "value": 1} for it in names
                    ],
                }
            ],
        }
        for names, fault in FAULTS.items()
    ]
    file = tmp_path / "cases.yaml"
    file.write_text(yaml.safe_dump({"rule_files": [str(FOLDER / "alerts.yaml")], "tests": cases}))
    output_of("promtool", "test", "rules", file)


def test_prometheus_takes_its_settings_and_every_query_of_the_dashboard(tmp_path):
    output_of("promtool", "check", "config", FOLDER / "prometheus.yaml")
    rules = [
        {"record": f"panel_{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(QUERIES)
    ]
    file = tmp_path / "panels.yaml"
    file.write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    output_of("promtool", "check", "rules", file)


def as_prometheus_names(instrument):
    name = instrument.name.replace(".", "_") + "_seconds" * (instrument.unit == "s")
    endings = {"_Counter": ["_total"], "_Gauge": [""], "_Histogram": ["_bucket", "_sum", "_count"]}
    return [name + ending for ending in endings[type(instrument).__name__]]


def test_alerts_and_panels_name_only_metrics_that_services_report():
    instruments = vars(Telemetry("sample", Settings()).metrics).values()
    reported = {name for each in instruments for name in as_prometheus_names(each)}
    without_labels = re.sub(r"by \(.*?\)|{.*?}", "", " ".join([*ALERTS.values(), *QUERIES]))
    named = set(re.findall(r"\b(?:journey|messaging|gen_ai)_\w+", without_labels))
    assert len(named) > 12
    assert named <= reported


def test_the_runbook_has_an_entry_for_each_alert():
    assert re.findall(r"^## (.+)", (ROOT / "docs/deploy/runbook.md").read_text(), re.M) == [*ALERTS]


def test_the_workflow_passes_actionlint():
    output_of("actionlint", "-shellcheck=", *(ROOT / ".github" / "workflows").iterdir())

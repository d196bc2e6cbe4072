"""Grafana's dashboard, whose JSON is too long to keep by hand."""

from typing import Any

PATH = "deploy/watching/grafana/dashboards/journey.json"

_RECENTLY = "$__rate_interval"
_REQUESTS = "http_server_request_duration_seconds"


def _p95(histogram: str, *by: str) -> str:
    buckets = f"rate({histogram}_bucket[{_RECENTLY}])"
    return f"histogram_quantile(0.95, sum by (le, {', '.join(by)}) ({buckets}))"


def _rate(counter: str, *by: str) -> str:
    return f"sum by ({', '.join(by)}) (rate({counter}[{_RECENTLY}]))"


# Three to a row, each with its title, unit and query.
_ROWS = {
    "Services": [
        ("Replicas that are ready", "none", "sum by (job) (journey_ready)"),
        ("Time to answer, p95", "s", _p95(_REQUESTS, "job")),
        (
            "Failed requests",
            "reqps",
            _rate(f'{_REQUESTS}_count{{http_response_status_code=~"5.."}}', "job"),
        ),
    ],
    "Events": [
        ("Consumer lag", "none", "sum by (job, lane) (journey_consumer_lag)"),
        ("Oldest event in the outbox", "s", "max by (job) (journey_outbox_age_seconds)"),
        ("Dead letters", "none", "max by (job) (journey_dead_letters_kept)"),
    ],
    "Stages": [
        ("Time for a job, p95", "s", _p95("journey_job_duration_seconds", "job", "journey_job")),
        (
            "Time for a batch of events, p95",
            "s",
            _p95("messaging_process_duration_seconds", "job", "messaging_destination_template"),
        ),
        ("Jobs that are due, waiting or failed", "none", "max by (job, state) (journey_jobs) > 0"),
    ],
    "The graph": [
        ("Pending changes", "none", 'max by (job) (journey_graph_unsynced{state="pending"})'),
        ("Oldest pending change", "s", "max by (job) (journey_graph_pending_age_seconds)"),
        ("Failed changes", "none", 'max by (job) (journey_graph_unsynced{state="failed"})'),
    ],
    "Models": [
        (
            "Tokens a minute",
            "short",
            _rate("gen_ai_client_token_usage_sum", "gen_ai_response_model", "gen_ai_token_type")
            + " * 60",
        ),
        ("Cost an hour", "currencyUSD", _rate("journey_cost_total", "job") + " * 3600"),
        (
            "Time for a call, p95",
            "s",
            _p95("gen_ai_client_operation_duration_seconds", "gen_ai_request_model"),
        ),
    ],
}
_WIDTH = 8
_HEIGHT = 8


def document() -> dict[str, Any]:
    panels: list[dict[str, Any]] = []
    for row, (heading, charts) in enumerate(_ROWS.items()):
        top = row * (_HEIGHT + 1)
        panels.append({"type": "row", "title": heading, "gridPos": _place(0, top, 3 * _WIDTH, 1)})
        for column, (title, unit, query) in enumerate(charts):
            labels = query.partition("by (")[2].partition(")")[0].removeprefix("le, ").split(", ")
            legend = " ".join(f"{{{{{label}}}}}" for label in labels)
            panels.append(
                {
                    "type": "timeseries",
                    "title": title,
                    "gridPos": _place(column * _WIDTH, top + 1, _WIDTH, _HEIGHT),
                    "datasource": {"type": "prometheus", "uid": "${source}"},
                    "fieldConfig": {"defaults": {"unit": unit, "min": 0}, "overrides": []},
                    "targets": [{"refId": "A", "expr": query, "legendFormat": legend}],
                }
            )
    return {
        "uid": "journey-os",
        "title": "Journey OS",
        "schemaVersion": 39,
        "refresh": "30s",
        "time": {"from": "now-3h", "to": "now"},
        "templating": {"list": [{"name": "source", "type": "datasource", "query": "prometheus"}]},
        "panels": [{"id": number, **panel} for number, panel in enumerate(panels, 1)],
    }


def _place(x: int, y: int, width: int, height: int) -> dict[str, int]:
    return {"x": x, "y": y, "w": width, "h": height}

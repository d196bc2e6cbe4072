from pathlib import Path

from journey_graph.connection import open_graph
from journey_insights import checklist
from journey_insights.compliance import assessments
from journey_insights.compliance import routes as compliance
from journey_insights.coverage import routes as coverage
from journey_insights.coverage import sequence, trends
from journey_insights.graph import traversal
from journey_insights.graph.memory import open_memory
from journey_insights.graph.recorded import open_records
from journey_insights.quality import routes as quality
from journey_insights.quality import scanning
from journey_insights.reports import issuing
from journey_insights.reports import routes as reports
from journey_insights.settings import InsightsSettings
from journey_runtime.service import Service

service = Service(
    "insights",
    migrations=Path(__file__).parent / "migrations",
    settings=InsightsSettings,
    resources=[open_graph, open_memory, open_records],
    consumes=[scanning.on_actions_audited],
    jobs=[scanning.start_night, scanning.scan_school, issuing.issue_report],
    routes=[
        each.routes
        for each in (
            *(coverage, trends, sequence, compliance, assessments, reports),
            *(quality, checklist, traversal),
        )
    ],
    calls=["accounts", "curriculum", "review", "sync-retry"],
)

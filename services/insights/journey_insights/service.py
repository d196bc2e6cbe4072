from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_insights import checklist
from journey_insights.compliance import assessments
from journey_insights.compliance import routes as compliance
from journey_insights.coverage import routes as coverage
from journey_insights.coverage import sequence, trends
from journey_insights.deps import open_deps
from journey_insights.graph import traversal
from journey_insights.quality import routes as quality
from journey_insights.quality import scanning
from journey_insights.reports import issuing
from journey_insights.reports import routes as reports
from journey_insights.settings import InsightsSettings
from journey_runtime import Service

service = Service(
    "insights",
    migrations=Path(__file__).parent / "migrations",
    settings=InsightsSettings,
    deps=open_deps,
    read_models=[CourseChanged],
    consumes=[scanning.on_actions_audited],
    jobs=[scanning.start_night, scanning.scan_school, issuing.issue_report],
    routes=[
        each.routes
        for each in (
            *(coverage, trends, sequence, compliance, assessments, reports),
            *(quality, checklist, traversal),
        )
    ],
    undeclared_calls=["accounts", "curriculum", "review", "sync-retry"],
)

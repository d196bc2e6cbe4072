from pathlib import Path

from journey_contracts.courses import CourseChanged, EditionsChanged
from journey_contracts.institutions import InstitutionChanged
from journey_contracts.outlines import OutlineChanged
from journey_contracts.reviews import MergeTaskChanged
from journey_contracts.students import CourseMembershipChanged
from journey_contracts.term_records import TermRecorded
from journey_insights.assessments import routes as assessments
from journey_insights.assessments.store import states as assessment_states
from journey_insights.checklist import routes as checklist
from journey_insights.compliance import routes as compliance
from journey_insights.coverage import routes as coverage
from journey_insights.deps import open_deps
from journey_insights.hours import routes as hours
from journey_insights.quality import routes as quality
from journey_insights.quality.handlers import on_actions_audited
from journey_insights.quality.jobs import scan_school, start_night
from journey_insights.reports import routes as reports
from journey_insights.reports.jobs import issue_report
from journey_insights.sequence import routes as sequence
from journey_insights.settings import InsightsSettings
from journey_insights.sync_checks.handlers import on_sync_checked
from journey_insights.sync_checks.store import UNANSWERED
from journey_insights.topics import routes as topics
from journey_insights.topics.handlers import on_topic_search_answered
from journey_insights.topics.store import UNANSWERED_TOPICS
from journey_insights.traversal import routes as traversal
from journey_insights.untested import routes as untested
from journey_runtime import Service

_FEATURES = (
    coverage,
    topics,
    untested,
    sequence,
    compliance,
    assessments,
    hours,
    reports,
    quality,
    checklist,
    traversal,
)

service = Service(
    "insights",
    migrations=Path(__file__).parent / "migrations",
    settings=InsightsSettings,
    deps=open_deps,
    read_models=[
        CourseChanged,
        CourseMembershipChanged,
        EditionsChanged,
        InstitutionChanged,
        MergeTaskChanged,
        OutlineChanged,
        TermRecorded,
    ],
    consumes=[on_actions_audited, on_sync_checked, on_topic_search_answered],
    jobs=[start_night, scan_school, issue_report],
    routes=[feature.routes for feature in _FEATURES],
    republish=assessment_states,
    stalls=[UNANSWERED, UNANSWERED_TOPICS],
)

from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_review import decision_routes, task_routes
from journey_review.decision_store import LONG_UNANSWERED
from journey_review.handlers import (
    on_decisions_answered,
    on_progress_reported,
    on_tasks_stated,
    republish,
    resend_decisions,
)
from journey_review.jobs import notify_directors, notify_of_flags
from journey_review.settings import ReviewSettings
from journey_runtime import Service
from journey_runtime.jobs.stalls import Stall

service = Service[ReviewSettings](
    "review",
    migrations=Path(__file__).parent / "migrations",
    settings=ReviewSettings,
    read_models=[CourseChanged],
    consumes=[on_tasks_stated, on_decisions_answered, on_progress_reported],
    jobs=[notify_directors, notify_of_flags],
    routes=[task_routes.routes, decision_routes.routes],
    republish=republish,
    stalls=[Stall("decision", LONG_UNANSWERED, resend_decisions)],
)

from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_review import deciding, listing, teamwork
from journey_review.deps import open_deps
from journey_review.handlers import (
    STALLED_DECISIONS,
    on_decisions_answered,
    on_progress_reported,
    on_tasks_stated,
    republish,
)
from journey_review.telling import ReviewSettings, tell_directors, tell_of_flags
from journey_runtime import Service

service = Service(
    "review",
    migrations=Path(__file__).parent / "migrations",
    settings=ReviewSettings,
    deps=open_deps,
    read_models=[CourseChanged],
    consumes=[on_tasks_stated, on_decisions_answered, on_progress_reported],
    jobs=[tell_directors, tell_of_flags],
    routes=[listing.routes, deciding.routes, teamwork.routes],
    undeclared_calls=["accounts"],
    republish=republish,
    stalls=[STALLED_DECISIONS],
)

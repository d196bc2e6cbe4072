from pathlib import Path

from journey_review import deciding, listing, teamwork
from journey_review.handlers import (
    STALLED_DECISIONS,
    on_decisions_answered,
    on_progress_reported,
    on_tasks_stated,
    republish,
)
from journey_review.telling import ReviewSettings, tell_directors, tell_of_flags
from journey_runtime.service import Service

service = Service(
    "review",
    migrations=Path(__file__).parent / "migrations",
    settings=ReviewSettings,
    consumes=[on_tasks_stated, on_decisions_answered, on_progress_reported],
    jobs=[tell_directors, tell_of_flags],
    routes=[listing.routes, deciding.routes, teamwork.routes],
    calls=["accounts"],
    republish=republish,
    stalls=[STALLED_DECISIONS],
)

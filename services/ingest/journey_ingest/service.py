from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_ingest.deps import open_deps
from journey_ingest.handlers import on_document_submitted, on_progress_reported
from journey_ingest.originals import open_originals
from journey_ingest.publishing import (
    parse_document,
    republish,
    send_chunks_again,
    send_released_passages,
)
from journey_ingest.releases import routes as release_routes
from journey_ingest.replays.routes import routes as replay_routes
from journey_ingest.replays.turns import replay_document
from journey_ingest.routes import routes
from journey_ingest.settings import IngestSettings
from journey_ingest.stalls import STALLS
from journey_ingest.submissions import take_submission
from journey_runtime import Service
from journey_school.budgets import on_costs_incurred

service = Service(
    "ingest",
    migrations=Path(__file__).parent / "migrations",
    settings=IngestSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged],
    consumes=[on_costs_incurred, on_document_submitted, on_progress_reported],
    jobs=[
        take_submission,
        parse_document,
        replay_document,
        send_chunks_again,
        send_released_passages,
    ],
    routes=[routes, release_routes, replay_routes],
    undeclared_calls=["curriculum"],
    republish=republish,
    stalls=STALLS,
    files=open_originals,
)

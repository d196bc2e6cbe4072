from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_ingest.deps import open_deps
from journey_ingest.documents import jobs
from journey_ingest.documents.handlers import on_progress_reported
from journey_ingest.documents.routes import routes as document_routes
from journey_ingest.documents.stalls import STALLED_DOCUMENTS
from journey_ingest.documents.store import titles_of
from journey_ingest.originals import open_originals
from journey_ingest.parser_replays.jobs import STALLED_REPLAYS, replay_document
from journey_ingest.parser_replays.routes import routes as replay_routes
from journey_ingest.releases.routes import routes as release_routes
from journey_ingest.settings import IngestSettings
from journey_ingest.slides.routes import routes as slide_routes
from journey_ingest.submissions.handlers import on_document_submitted
from journey_ingest.submissions.jobs import take_submission
from journey_ingest.unread.routes import routes as unread_routes
from journey_runtime import Service
from journey_school.audit import audit_names_handler
from journey_school.budgets.spending_limit import on_costs_incurred

service = Service(
    "ingest",
    migrations=Path(__file__).parent / "migrations",
    settings=IngestSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged],
    consumes=[
        on_costs_incurred,
        on_document_submitted,
        on_progress_reported,
        audit_names_handler(titles_of),
    ],
    jobs=[
        take_submission,
        jobs.parse_document,
        jobs.read_remaining_pictures,
        replay_document,
        jobs.send_chunks_again,
        jobs.send_released_passages,
    ],
    routes=[document_routes, release_routes, replay_routes, slide_routes, unread_routes],
    republish=jobs.republish,
    stalls=[STALLED_DOCUMENTS, STALLED_REPLAYS],
    files=open_originals,
)

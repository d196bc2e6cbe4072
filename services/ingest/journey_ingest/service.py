from pathlib import Path

from journey_claude.paid import claude_if_keyed
from journey_ingest.handlers import on_document_submitted, on_progress_reported
from journey_ingest.namesakes import comparing_slots
from journey_ingest.originals import open_originals
from journey_ingest.parsing.isolated import open_parsers
from journey_ingest.publishing import parse_document, republish, send_chunks_again
from journey_ingest.releases import routes as release_routes
from journey_ingest.replays.routes import routes as replay_routes
from journey_ingest.replays.turns import replay_document
from journey_ingest.routes import routes
from journey_ingest.settings import IngestSettings
from journey_ingest.stalls import STALLS
from journey_ingest.submissions import take_submission
from journey_runtime.service import Service

service = Service(
    "ingest",
    migrations=Path(__file__).parent / "migrations",
    settings=IngestSettings,
    resources=[open_originals, open_parsers, claude_if_keyed, comparing_slots],
    consumes=[on_document_submitted, on_progress_reported],
    jobs=[take_submission, parse_document, replay_document, send_chunks_again],
    routes=[routes, release_routes, replay_routes],
    calls=["curriculum"],
    republish=republish,
    stalls=STALLS,
    files=open_originals,
)

from pathlib import Path

from journey_claude.paid import claude_if_keyed
from journey_extract.concepts.decisions import on_tasks_decided
from journey_extract.concepts.register import republish
from journey_extract.concepts.routes import routes
from journey_extract.reading.documents import on_document_chunked, read_document_chunks
from journey_extract.settings import ExtractSettings
from journey_runtime.service import Service
from journey_terminology.shared import open_vocabulary
from journey_terminology.starter import starter_vocabulary

service = Service(
    "extract",
    migrations=Path(__file__).parent / "migrations",
    settings=ExtractSettings,
    resources=[open_vocabulary, claude_if_keyed],
    consumes=[on_document_chunked, on_tasks_decided],
    jobs=[read_document_chunks],
    routes=[routes],
    calls=["ingest", "review"],
    republish=republish,
    download=starter_vocabulary,
)

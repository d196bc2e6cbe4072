from pathlib import Path

from journey_item_bank.approval import approve_item
from journey_item_bank.bank import republish
from journey_item_bank.handlers import on_item_drafted, on_task_decided
from journey_item_bank.routes import routes
from journey_item_bank.sources import following
from journey_runtime.service import Service

service = Service(
    "item-bank",
    migrations=Path(__file__).parent / "migrations",
    consumes=[
        on_item_drafted,
        on_task_decided,
        following.on_document_chunked,
        following.on_chunks_linked,
        following.on_concepts_changed,
    ],
    jobs=[approve_item, following.check_sources],
    routes=[routes],
    calls=["extract", "ingest"],
    republish=republish,
)

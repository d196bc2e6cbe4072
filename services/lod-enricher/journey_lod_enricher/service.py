from pathlib import Path

from journey_lod_enricher.concepts import handlers
from journey_lod_enricher.concepts.decisions import on_tasks_decided
from journey_lod_enricher.concepts.looking_up import ground_concepts, watch_sources
from journey_lod_enricher.deps import open_deps
from journey_lod_enricher.routes import routes
from journey_lod_enricher.settings import LodSettings
from journey_runtime import Service
from journey_runtime.read_models import published_state
from journey_terminology.starter import starter_vocabulary

service = Service(
    "lod-enricher",
    migrations=Path(__file__).parent / "migrations",
    settings=LodSettings,
    deps=open_deps,
    consumes=[
        handlers.on_concepts_changed,
        handlers.on_chunks_linked,
        handlers.on_concepts_related,
        on_tasks_decided,
    ],
    jobs=[ground_concepts],
    routes=[routes],
    tasks=[watch_sources],
    undeclared_calls=["extract"],
    republish=published_state,
    download=starter_vocabulary,
)

from pathlib import Path

from journey_lod_enricher.concepts import handlers
from journey_lod_enricher.concepts.decisions import on_tasks_decided
from journey_lod_enricher.concepts.looking_up import ground_concepts, watch_sources
from journey_lod_enricher.routes import routes
from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.installed import umls_if_keyed
from journey_runtime.announcements import announced
from journey_runtime.service import Service
from journey_terminology.shared import open_vocabulary
from journey_terminology.starter import starter_vocabulary

service = Service(
    "lod-enricher",
    migrations=Path(__file__).parent / "migrations",
    settings=LodSettings,
    resources=[open_vocabulary, umls_if_keyed],
    consumes=[
        handlers.on_concepts_changed,
        handlers.on_chunks_linked,
        handlers.on_concepts_related,
        on_tasks_decided,
    ],
    jobs=[ground_concepts],
    routes=[routes],
    tasks=[watch_sources],
    calls=["extract"],
    republish=announced,
    download=starter_vocabulary,
)

from pathlib import Path

from journey_contracts.concepts import ConceptTeachingChanged
from journey_contracts.standard_terms import ConceptRelated
from journey_lod_enricher.concepts import handlers, jobs
from journey_lod_enricher.concepts.routes import routes
from journey_lod_enricher.deps import open_deps
from journey_lod_enricher.settings import LodSettings
from journey_runtime import Service
from journey_runtime.read_models import published_state
from journey_terminology.starter import starter_vocabulary

service = Service(
    "lod-enricher",
    migrations=Path(__file__).parent / "migrations",
    settings=LodSettings,
    deps=open_deps,
    read_models=[ConceptTeachingChanged, ConceptRelated],
    consumes=[
        handlers.on_concepts_changed,
        handlers.on_teaching_changed,
        handlers.on_tasks_decided,
    ],
    jobs=[jobs.ground_concepts, jobs.announce_groundings],
    routes=[routes],
    tasks=[jobs.watch_sources],
    republish=published_state,
    download=starter_vocabulary,
)

from pathlib import Path

from journey_contracts.concepts import ConceptTeachingChanged
from journey_hetionet_importer.deps import open_deps
from journey_hetionet_importer.metapaths.routes import routes as metapath_routes
from journey_hetionet_importer.school_graph.handlers import on_concepts_grounded
from journey_hetionet_importer.school_graph.jobs import import_share, watch_network
from journey_hetionet_importer.school_graph.routes import routes as import_routes
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime import Service
from journey_runtime.read_models import published_state
from journey_terminology.starter import starter_vocabulary

service = Service(
    "hetionet-importer",
    migrations=Path(__file__).parent / "migrations",
    settings=HetionetSettings,
    deps=open_deps,
    read_models=[ConceptTeachingChanged],
    consumes=[on_concepts_grounded],
    jobs=[import_share],
    routes=[import_routes, metapath_routes],
    tasks=[watch_network],
    republish=published_state,
    download=starter_vocabulary,
)

from pathlib import Path

from journey_hetionet_importer.deps import open_deps
from journey_hetionet_importer.importing.runs import (
    import_share,
    on_concepts_grounded,
    watch_network,
)
from journey_hetionet_importer.routes import routes
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime import Service
from journey_runtime.read_models import published_state
from journey_terminology.starter import starter_vocabulary

service = Service(
    "hetionet-importer",
    migrations=Path(__file__).parent / "migrations",
    settings=HetionetSettings,
    deps=open_deps,
    consumes=[on_concepts_grounded],
    jobs=[import_share],
    routes=[routes],
    tasks=[watch_network],
    undeclared_calls=["extract"],
    republish=published_state,
    download=starter_vocabulary,
)

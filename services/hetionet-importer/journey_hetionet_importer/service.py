from pathlib import Path

from journey_hetionet_importer.importing.runs import (
    import_share,
    on_concepts_grounded,
    watch_network,
)
from journey_hetionet_importer.network.held import open_memory
from journey_hetionet_importer.routes import routes
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime.announcements import announced
from journey_runtime.service import Service
from journey_terminology.shared import open_vocabulary
from journey_terminology.starter import starter_vocabulary

service = Service(
    "hetionet-importer",
    migrations=Path(__file__).parent / "migrations",
    settings=HetionetSettings,
    resources=[open_vocabulary, open_memory],
    consumes=[on_concepts_grounded],
    jobs=[import_share],
    routes=[routes],
    tasks=[watch_network],
    calls=["extract"],
    republish=announced,
    download=starter_vocabulary,
)

from journey_graph_writer.handlers import on_bulk_patches, on_patches
from journey_graph_writer.routes import routes
from journey_graph_writer.store import GraphWriterSettings, open_store
from journey_runtime.service import Service

service = Service(
    "graph-writer",
    settings=GraphWriterSettings,
    resources=[open_store],
    consumes=[on_patches, on_bulk_patches],
    routes=[routes],
)

from journey_graph_writer.deps import open_deps
from journey_graph_writer.handlers import on_bulk_patches, on_patches
from journey_graph_writer.routes import routes
from journey_graph_writer.store import GraphWriterSettings
from journey_runtime import Service

service = Service(
    "graph-writer",
    settings=GraphWriterSettings,
    deps=open_deps,
    consumes=[on_patches, on_bulk_patches],
    routes=[routes],
)

from journey_graph_writer.deps import GraphWriterSettings, open_store
from journey_graph_writer.handlers import on_bulk_patches, on_emptying_requested, on_patches
from journey_runtime import Service

service = Service(
    "graph-writer",
    settings=GraphWriterSettings,
    deps=open_store,
    consumes=[on_patches, on_bulk_patches, on_emptying_requested],
)

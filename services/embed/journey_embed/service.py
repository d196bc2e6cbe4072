from pathlib import Path

from journey_embed.embedders import minilm
from journey_embed.embedding import embed_document, embed_what_is_missing, on_document_chunked
from journey_embed.names import routes as names
from journey_embed.names.embedding import embed_names_again, find_outdated_names
from journey_embed.routes import routes
from journey_embed.settings import EmbedSettings, open_embedder
from journey_runtime.service import Service

service = Service(
    "embed",
    migrations=Path(__file__).parent / "migrations",
    settings=EmbedSettings,
    resources=[open_embedder],
    consumes=[on_document_chunked],
    jobs=[embed_document, embed_names_again],
    routes=[routes, names.routes],
    tasks=[embed_what_is_missing, find_outdated_names],
    download=minilm.download,
)

from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_embed.concepts.handlers import on_chunk_linked, on_concept_changed
from journey_embed.deps import download_all, open_deps
from journey_embed.duplicate_questions import routes as questions
from journey_embed.names import routes as names
from journey_embed.names.jobs import embed_names_again, find_outdated_names
from journey_embed.passages.handlers import on_document_chunked
from journey_embed.passages.jobs import embed_document, embed_what_is_missing
from journey_embed.search import routes as search
from journey_embed.settings import EmbedSettings
from journey_embed.tags import routes as tags
from journey_embed.texts import routes as texts
from journey_embed.topics import routes as topics
from journey_embed.topics.handlers import on_topic_search_requested
from journey_embed.topics.jobs import search_topic
from journey_runtime import Service
from journey_school.budgets.spending_limit import on_costs_incurred

service = Service(
    "embed",
    migrations=Path(__file__).parent / "migrations",
    settings=EmbedSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged],
    consumes=[
        on_costs_incurred,
        on_document_chunked,
        on_concept_changed,
        on_chunk_linked,
        on_topic_search_requested,
    ],
    jobs=[embed_document, embed_names_again, search_topic],
    routes=[
        search.routes,
        topics.routes,
        names.routes,
        texts.routes,
        questions.routes,
        tags.routes,
    ],
    tasks=[embed_what_is_missing, find_outdated_names],
    download=download_all,
)

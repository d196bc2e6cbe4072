from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_contracts.outlines import OutlineChanged
from journey_extract.chunk_graph import routes as chunk_graph
from journey_extract.concepts import routes as concepts
from journey_extract.decisions import on_tasks_decided
from journey_extract.deps import open_deps
from journey_extract.editing import routes as editing
from journey_extract.following import republish
from journey_extract.identity.groundings import compare_groundings, on_concepts_grounded
from journey_extract.reading.documents import on_document_chunked, read_document_chunks
from journey_extract.reading.finishing import finish_document
from journey_extract.settings import ExtractSettings
from journey_extract.structure import routes as structure
from journey_extract.structure.steps import restructure_course
from journey_extract.syllabi import routes as syllabi
from journey_extract.teaching import routes as teaching
from journey_extract.teaching import verified_concepts
from journey_extract.teaching.jobs import publish_teaching
from journey_runtime import Service
from journey_school.budgets import on_costs_incurred
from journey_terminology.starter import starter_vocabulary

service = Service(
    "extract",
    migrations=Path(__file__).parent / "migrations",
    settings=ExtractSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged, OutlineChanged],
    consumes=[on_costs_incurred, on_document_chunked, on_tasks_decided, on_concepts_grounded],
    jobs=[
        read_document_chunks,
        finish_document,
        restructure_course,
        compare_groundings,
        publish_teaching,
    ],
    routes=[
        concepts.routes,
        editing.routes,
        teaching.routes,
        verified_concepts.routes,
        syllabi.routes,
        structure.routes,
        chunk_graph.routes,
    ],
    republish=republish,
    download=starter_vocabulary,
)

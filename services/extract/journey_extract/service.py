from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_contracts.outlines import OutlineChanged
from journey_extract.chunk_graph import routes as chunk_graph
from journey_extract.concept_edits import routes as concept_edits
from journey_extract.concept_structure import routes as structure
from journey_extract.concept_structure.jobs import restructure_course
from journey_extract.concepts import concept_store
from journey_extract.concepts import routes as concepts
from journey_extract.deps import open_deps
from journey_extract.duplicates.handlers import on_concepts_grounded
from journey_extract.duplicates.jobs import compare_groundings
from journey_extract.main_concepts import routes as main_concepts
from journey_extract.reading.handlers import on_document_chunked
from journey_extract.reading.jobs import finish_document, read_document_chunks
from journey_extract.registered_hooks import republish
from journey_extract.settings import ExtractSettings
from journey_extract.syllabi import routes as syllabi
from journey_extract.tagging.jobs import tag_concepts
from journey_extract.tested_concepts.handlers import on_items_changed
from journey_extract.tested_concepts.jobs import enter_tested_concepts
from journey_extract.verdicts.handlers import on_tasks_decided
from journey_extract.verified_teaching import routes as verified_teaching
from journey_extract.verified_teaching.jobs import publish_teaching
from journey_runtime import Service
from journey_school.audit import audit_names_handler
from journey_school.budgets.spending_limit import on_costs_incurred
from journey_terminology.starter import starter_vocabulary

service = Service(
    "extract",
    migrations=Path(__file__).parent / "migrations",
    settings=ExtractSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged, OutlineChanged],
    consumes=[
        on_costs_incurred,
        on_document_chunked,
        on_tasks_decided,
        on_concepts_grounded,
        on_items_changed,
        audit_names_handler(concept_store.names_of),
    ],
    jobs=[
        read_document_chunks,
        finish_document,
        restructure_course,
        compare_groundings,
        publish_teaching,
        tag_concepts,
        enter_tested_concepts,
    ],
    routes=[
        concepts.routes,
        concept_edits.routes,
        main_concepts.routes,
        verified_teaching.routes,
        syllabi.routes,
        structure.routes,
        chunk_graph.routes,
    ],
    republish=republish,
    download=starter_vocabulary,
)

from pathlib import Path

from journey_contracts.concepts import ConceptTeachingChanged
from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_contracts.outlines import CourseConceptChanged, OutlineChanged
from journey_contracts.standard_terms import ConceptGrounded, ConceptRelated
from journey_generation.batches import routes as batches
from journey_generation.deps import open_deps
from journey_generation.golden_set import routes as golden
from journey_generation.golden_set.jobs import conclude_scoring, score_nightly
from journey_generation.item_design import routes as design
from journey_generation.item_design.handlers import on_concepts_changed, on_items_changed
from journey_generation.item_design.proficiency import project_all
from journey_generation.runs import routes as runs
from journey_generation.runs.handlers import (
    STALLED_RUNS,
    on_chunks_linked,
    on_progress_reported,
    republish,
)
from journey_generation.settings import GenerationSettings
from journey_generation.workbench import routes as workbench
from journey_generation.workbench.jobs import take_turn
from journey_generation.workflow.jobs import advance_run, forget_draft
from journey_runtime import Service
from journey_runtime.runtime import listen_for_watchers
from journey_school.budgets.spending_limit import on_costs_incurred
from journey_terminology.starter import starter_vocabulary

service = Service(
    "generation",
    migrations=Path(__file__).parent / "migrations",
    settings=GenerationSettings,
    deps=open_deps,
    read_models=[
        BudgetChanged,
        CourseChanged,
        OutlineChanged,
        CourseConceptChanged,
        ConceptTeachingChanged,
        ConceptGrounded,
        ConceptRelated,
    ],
    consumes=[
        on_costs_incurred,
        on_progress_reported,
        on_chunks_linked,
        on_concepts_changed,
        on_items_changed,
    ],
    jobs=[advance_run, forget_draft, take_turn, score_nightly, conclude_scoring, project_all],
    routes=[runs.routes, batches.routes, workbench.routes, design.routes, golden.routes],
    tasks=[listen_for_watchers],
    republish=republish,
    stalls=[STALLED_RUNS],
    download=starter_vocabulary,
)

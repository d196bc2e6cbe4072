from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_generation import outside
from journey_generation.batches import routes as batches
from journey_generation.batches import templates
from journey_generation.deps import open_deps
from journey_generation.design import proficiency
from journey_generation.design import routes as design
from journey_generation.golden import routes as golden
from journey_generation.golden.scoring import conclude_scoring, score_nightly
from journey_generation.runs import handlers
from journey_generation.runs import routes as runs
from journey_generation.runs.stalls import STALLED_RUNS
from journey_generation.settings import GenerationSettings
from journey_generation.workbench import routes as workbench
from journey_generation.workbench.turns import take_turn
from journey_generation.workflow.engine import advance_run, forget_draft
from journey_runtime import Service
from journey_runtime.runtime import listen_for_watchers
from journey_school.budgets import on_costs_incurred
from journey_terminology.starter import starter_vocabulary

service = Service(
    "generation",
    migrations=Path(__file__).parent / "migrations",
    settings=GenerationSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged],
    consumes=[
        on_costs_incurred,
        handlers.on_progress_reported,
        handlers.on_chunks_linked,
        proficiency.on_concepts_changed,
        proficiency.on_items_changed,
    ],
    jobs=[
        advance_run,
        forget_draft,
        take_turn,
        score_nightly,
        conclude_scoring,
        proficiency.project_all,
    ],
    routes=[each.routes for each in (runs, batches, templates, workbench, design, golden, outside)],
    tasks=[listen_for_watchers],
    undeclared_calls=[
        "accounts",
        "curriculum",
        "embed",
        "extract",
        "hetionet-importer",
        "item-bank",
        "lod-enricher",
        "review",
    ],
    republish=handlers.republish,
    stalls=[STALLED_RUNS],
    download=starter_vocabulary,
)

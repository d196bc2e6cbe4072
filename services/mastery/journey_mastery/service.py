from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_files.imports.routes import history_routes
from journey_mastery.knowledge_tracing import jobs as nightly
from journey_mastery import privacy
from journey_mastery.attempts import intake, links
from journey_mastery.attempts import routes as attempts
from journey_mastery.read_models import handlers as copies
from journey_mastery.deps import open_deps
from journey_mastery.estimates import cohort
from journey_mastery.estimates import progress
from journey_mastery.estimates import graph_patches
from journey_mastery.estimates import replaying
from journey_mastery.estimates import routes as estimates
from journey_mastery.rescoring import routes as keys
from journey_mastery.practice import routes as practice
from journey_mastery.result_imports import routes as results
from journey_mastery.settings import MasterySettings
from journey_mastery.item_analysis import review_tasks
from journey_mastery.item_analysis import routes as statistics
from journey_mastery.early_warning import jobs as forecasting
from journey_mastery.early_warning import intervention_routes
from journey_mastery.early_warning import outcome_import
from journey_mastery.early_warning import reassessing
from journey_mastery.early_warning import routes as warning
from journey_runtime import Service
from journey_runtime.http import STAFF
from journey_school.released_passages import on_passages_released

service = Service(
    "mastery",
    migrations=Path(__file__).parent / "migrations",
    settings=MasterySettings,
    deps=open_deps,
    read_models=[CourseChanged],
    consumes=[
        on_passages_released,
        intake.on_attempts_recorded,
        copies.on_students_changed,
        copies.on_items_changed,
        copies.on_exams_changed,
        review_tasks.on_task_decided,
    ],
    jobs=[
        replaying.replay_learners,
        graph_patches.project_learners,
        review_tasks.analyse_exams,
        nightly.start_night,
        nightly.fit_models,
        forecasting.forecast,
        reassessing.reassess_alerts,
        copies.rebuild_items,
        privacy.erase_student,
    ],
    routes=[
        attempts.routes,
        links.routes,
        results.routes,
        history_routes("results", [results.KIND, outcome_import.KIND], STAFF),
        estimates.routes,
        cohort.routes,
        progress.routes,
        nightly.routes,
        statistics.routes,
        keys.routes,
        practice.routes,
        warning.routes,
        outcome_import.routes,
        intervention_routes.routes,
        privacy.routes,
    ],
    undeclared_calls=["accounts", "curriculum"],
    republish=review_tasks.republish,
)

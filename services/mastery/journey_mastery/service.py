from pathlib import Path

from journey_mastery.attempts import routes as attempts
from journey_mastery.early_warning import intervention_routes, outcome_import_routes
from journey_mastery.early_warning import routes as early_warning
from journey_mastery.estimates import routes as estimates
from journey_mastery.item_analysis import routes as item_analysis
from journey_mastery.knowledge_tracing import routes as knowledge_tracing
from journey_mastery.practice import routes as practice
from journey_mastery.rescoring import routes as rescoring
from journey_mastery.result_imports import routes as result_imports

_IMPORTS = [result_imports.RESULT_IMPORTS, outcome_import_routes.OUTCOME_IMPORTS]

service = Service(
    "mastery",
    migrations=Path(__file__).parent / "migrations",
    settings=MasterySettings,
    deps=open_deps,
    read_models=[InstitutionChanged, CourseChanged, OutlineChanged, CourseConceptChanged],
    consumes=[
        on_attempts_recorded,
        on_students_changed,
        on_items_changed,
        on_exams_changed,
        on_passages_released,
        on_task_decided,
    ],
    jobs=[
        replay_learners,
        project_learners,
        analyse_exams,
        start_night,
        fit_models,
        forecast,
        reassess_alerts,
        rebuild_items,
        erase_student,
    ],
    routes=[
        attempts.routes,
        result_imports.routes,
        history_routes("results", _IMPORTS, STAFF),
        estimates.routes,
        knowledge_tracing.routes,
        item_analysis.routes,
        rescoring.routes,
        practice.routes,
        early_warning.routes,
        outcome_import_routes.routes,
        intervention_routes.routes,
        record_routes(EXPORT_QUERIES),
    ],
    republish=republish,
)

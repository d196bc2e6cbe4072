from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import InstitutionChanged
from journey_contracts.outlines import CourseConceptChanged, OutlineChanged
from journey_files.imports.routes import history_routes
from journey_mastery.attempts import routes as attempts
from journey_mastery.attempts.handlers import on_attempts_recorded
from journey_mastery.deps import open_deps
from journey_mastery.early_warning import intervention_routes, outcome_import_routes
from journey_mastery.early_warning import routes as early_warning
from journey_mastery.early_warning.jobs import forecast, reassess_alerts
from journey_mastery.estimates import routes as estimates
from journey_mastery.estimates.jobs import project_learners, replay_learners
from journey_mastery.item_analysis import routes as item_analysis
from journey_mastery.item_analysis.handlers import on_task_decided
from journey_mastery.item_analysis.jobs import analyse_exams
from journey_mastery.knowledge_tracing import routes as knowledge_tracing
from journey_mastery.knowledge_tracing.jobs import fit_models, start_night
from journey_mastery.practice import routes as practice
from journey_mastery.read_models.handlers import (
    on_exams_changed,
    on_items_changed,
    on_students_changed,
)
from journey_mastery.read_models.jobs import rebuild_items
from journey_mastery.rescoring import routes as rescoring
from journey_mastery.result_imports import routes as result_imports
from journey_mastery.settings import MasterySettings
from journey_mastery.student_records.erasure_jobs import erase_student
from journey_mastery.student_records.store import EXPORT_QUERIES, republish
from journey_runtime import Service
from journey_runtime.http import STAFF
from journey_school.erasure.student_records import record_routes
from journey_school.released_passages import on_passages_released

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

from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.outlines import OutlineChanged
from journey_exams.access.tasks import store_keys_and_revocations
from journey_exams.assembly import routes as assembly
from journey_exams.deps import open_deps
from journey_exams.exams import publication_routes
from journey_exams.exams import routes as exams
from journey_exams.exams.closing_jobs import close_exam
from journey_exams.exams.handlers import on_course_changed
from journey_exams.exams.store import exam_titles
from journey_exams.outages.tasks import keep_beating
from journey_exams.practice import routes as practice
from journey_exams.read_models.handlers import on_items_changed, on_students_changed
from journey_exams.republish import republish
from journey_exams.results import release_routes, sitting_routes
from journey_exams.results import routes as results
from journey_exams.settings import ExamsSettings
from journey_exams.sittings import image_routes
from journey_exams.sittings import routes as sittings
from journey_exams.sittings.deadline_jobs import end_in_time, send_attempts
from journey_exams.sittings.image_jobs import copy_images
from journey_exams.student_records.erasure_jobs import erase_student
from journey_exams.student_records.store import EXPORT_QUERIES
from journey_runtime import Service
from journey_school.audit import audit_names_handler
from journey_school.erasure.student_records import record_routes
from journey_school.released_passages import on_passages_released

service = Service(
    "exams",
    migrations=Path(__file__).parent / "migrations",
    settings=ExamsSettings,
    deps=open_deps,
    read_models=[CourseChanged, OutlineChanged],
    tasks=[keep_beating, store_keys_and_revocations],
    consumes=[
        on_students_changed,
        on_items_changed,
        on_course_changed,
        on_passages_released,
        audit_names_handler(exam_titles),
    ],
    jobs=[end_in_time, send_attempts, close_exam, copy_images, erase_student],
    routes=[
        exams.routes,
        assembly.routes,
        publication_routes.routes,
        release_routes.routes,
        results.routes,
        sittings.routes,
        image_routes.routes,
        practice.routes,
        sitting_routes.routes,
        record_routes(EXPORT_QUERIES),
    ],
    republish=republish,
)

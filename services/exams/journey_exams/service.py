from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_exams import copies, privacy
from journey_exams.access.tasks import store_keys_and_revocations
from journey_exams.assembly import routes as assembly
from journey_exams.deps import open_deps
from journey_exams.outages import heartbeat
from journey_exams.papers import closing, publishing, results, store, terms, uses
from journey_exams.papers import routes as papers
from journey_exams.settings import ExamsSettings
from journey_exams.sittings import ending, flags, images, practice, reviewing
from journey_exams.sittings import routes as sittings
from journey_runtime import Service
from journey_school.released_passages import on_passages_released

service = Service(
    "exams",
    migrations=Path(__file__).parent / "migrations",
    settings=ExamsSettings,
    deps=open_deps,
    read_models=[CourseChanged],
    tasks=[heartbeat.keep_beating, store_keys_and_revocations],
    consumes=[
        on_passages_released,
        copies.on_students_changed,
        copies.on_items_changed,
        terms.on_course_changed,
    ],
    jobs=[
        ending.end_in_time,
        ending.send_attempts,
        closing.close_exam,
        images.copy_images,
        privacy.erase_student,
    ],
    routes=[
        each.routes
        for each in (
            *(papers, assembly, publishing, results, terms, uses),
            *(sittings, images, flags, practice, reviewing, privacy),
        )
    ],
    undeclared_calls=["accounts", "curriculum"],
    republish=store.republish,
)

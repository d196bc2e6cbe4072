from contextlib import nullcontext
from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import InstitutionChanged
from journey_notifications import announcement_routes, handlers, jobs, routes, store, stream_routes
from journey_notifications.deps import Deps
from journey_notifications.settings import NotificationsSettings
from journey_runtime import Service
from journey_runtime.runtime import listen_for_watchers
from journey_school.erasure.student_records import record_routes

service = Service(
    "notifications",
    migrations=Path(__file__).parent / "migrations",
    settings=NotificationsSettings,
    deps=lambda settings: nullcontext(Deps(settings)),
    read_models=[CourseChanged, InstitutionChanged],
    consumes=[handlers.on_notification_requested, handlers.on_students_changed],
    jobs=[jobs.deliver, jobs.mail_at_once, jobs.mail_digest, jobs.erase_student],
    routes=[
        routes.routes,
        stream_routes.routes,
        announcement_routes.routes,
        record_routes(store.RECORDS),
    ],
    tasks=[listen_for_watchers],
    has_course_material=False,
)

from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_notifications import announcements, delivering, mailing, privacy, routes, stream
from journey_notifications.deps import open_deps
from journey_notifications.settings import NotificationsSettings
from journey_runtime import Service
from journey_runtime.runtime import listen_for_watchers

service = Service(
    "notifications",
    migrations=Path(__file__).parent / "migrations",
    settings=NotificationsSettings,
    deps=open_deps,
    read_models=[CourseChanged],
    consumes=[delivering.on_notification_requested, privacy.on_students_changed],
    jobs=[delivering.deliver, mailing.mail_at_once, mailing.mail_digest, privacy.erase_student],
    routes=[routes.routes, stream.routes, announcements.routes, privacy.routes],
    tasks=[listen_for_watchers],
    has_course_material=False,
    undeclared_calls=["accounts", "curriculum"],
)

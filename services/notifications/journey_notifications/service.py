from pathlib import Path

from journey_notifications import announcements, delivering, mailing, privacy, routes, stream
from journey_notifications.settings import NotificationsSettings
from journey_runtime.listening import listen_for_watchers, open_watchers
from journey_runtime.mail import open_mail_server
from journey_runtime.service import Service

service = Service(
    "notifications",
    migrations=Path(__file__).parent / "migrations",
    settings=NotificationsSettings,
    resources=[open_watchers, open_mail_server],
    consumes=[delivering.on_notification_requested, privacy.on_students_changed],
    jobs=[delivering.deliver, mailing.mail_at_once, mailing.mail_digest, privacy.erase_student],
    routes=[routes.routes, stream.routes, announcements.routes, privacy.routes],
    tasks=[listen_for_watchers],
    has_course_material=False,
    calls=["accounts", "curriculum"],
)

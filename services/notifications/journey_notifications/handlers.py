from journey_contracts.base import storable
from journey_contracts.calls.accounts import ContactsRequest
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_contracts.students import StudentChanged
from journey_notifications.jobs import Deliver
from journey_notifications.schemas import URGENT, Notice
from journey_runtime import Work
from journey_school.erasure.student_records import obey_erasures


async def on_notification_requested(request: NotificationRequested, work: Work) -> None:
    text = {"title": storable(request.title), "body": storable(request.body)}
    work.queue(
        Deliver(
            notice=Notice(**dict(request) | text, is_urgent=request.kind in URGENT),
            to=ContactsRequest(**dict(request), roles=(request.role,) if request.role else ()),
            about=request.about,
            mentions=request.mentions,
            or_admins=request.role is Role.FACULTY
            or request.kind == NotificationKind.ACTION_NEEDED,
        )
    )


async def on_students_changed(changes: list[StudentChanged], work: Work) -> None:
    await obey_erasures(work, changes)

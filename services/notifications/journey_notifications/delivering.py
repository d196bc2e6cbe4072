"""From a request to a row in the inbox of each person that it is for."""

import contextlib
from uuid import UUID

from journey_contracts.base import storable
from journey_contracts.calls.accounts import ContactsRequest
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.courses import Course
from journey_contracts.roles import Role
from journey_notifications import store
from journey_notifications.mailing import MailAtOnce, contacts, queue_digest
from journey_notifications.notices import URGENT, Notice, Pace, pace_of
from journey_runtime import Job, JobRun, Problem, Work

# What replaces an unread one that was mailed within the hour waits for the digest.
_ADD = """
    INSERT INTO notifications AS kept
        (person, number, to_mail, kind, is_urgent, course, course_code, title, body, link, about)
    SELECT *, $4, $5, $6, $7, $8, $9, $10, $11 FROM unnest($1::uuid[], $2::bigint[], $3::text[])
    ON CONFLICT (person, kind, about) WHERE read_at IS NULL DO UPDATE
    SET number = excluded.number, title = $8, body = $9, link = $10, created_at = now(),
        to_mail = CASE WHEN excluded.to_mail = 'at_once' AND (
            kept.to_mail = 'at_once' OR kept.mailed_at > now() - interval '1 hour'
        ) THEN coalesce(kept.to_mail, 'daily') ELSE excluded.to_mail END
    RETURNING id, person, to_mail
"""


class Deliver(Job):
    notice: Notice
    to: ContactsRequest
    about: str | None = None
    or_admins: bool = False
    """If there is no one else to tell."""


async def on_notification_requested(asked: NotificationRequested, work: Work) -> None:
    text = {"title": storable(asked.title), "body": storable(asked.body)}
    work.queue(
        Deliver(
            notice=Notice(**dict(asked) | text, is_urgent=asked.kind in URGENT),
            to=ContactsRequest(**dict(asked), roles=(asked.role,) if asked.role else ()),
            about=asked.about,
            or_admins=asked.role is Role.FACULTY or asked.kind == NotificationKind.ACTION_NEEDED,
        )
    )


async def deliver(job: Deliver, run: JobRun) -> None:
    people = await contacts(run, job.to)
    if job.or_admins and not people:
        people = await contacts(run, ContactsRequest(roles=(Role.ADMIN,)))
    notice, code = job.notice, await _course_code(run, job.notice.course)
    zone = await run.runtime.client.school_zone(run.institution)
    has_mail = run.deps.settings.smtp_url is not None
    async with run.finish() as work:
        inboxes = await store.touch_inboxes(work, [each.id for each in people])
        paces = [pace_of(notice.kind, notice.is_urgent, each["paces"]) for each in inboxes]
        query = """
            SELECT id FROM notifications WHERE person = ANY($1) AND kind = $2 AND about = $3
            AND read_at IS NULL AND to_mail = 'at_once'
        """
        everyone = [each["person"] for each in inboxes]
        on_the_way = {
            row["id"] for row in await work.db.fetch(query, everyone, notice.kind, job.about)
        }
        added = await work.db.fetch(
            _ADD,
            *(everyone, [each["last_number"] for each in inboxes]),
            [each if has_mail and each is not Pace.NEVER else None for each in paces],
            *(notice.kind, notice.is_urgent, notice.course, code),
            *(notice.title, notice.body, notice.link, job.about),
        )
        has_digest = {each["person"] for each in inboxes if each["digest_due"]}
        for key, person, pace in added:
            if pace == Pace.AT_ONCE and key not in on_the_way:
                work.queue(MailAtOnce(person=person, notification=key))
            elif pace == Pace.DAILY and person not in has_digest:
                await queue_digest(work, person, zone)


async def _course_code(run: JobRun, course: UUID | None) -> str | None:
    if course is not None:
        with contextlib.suppress(Problem):
            query, path = {"id_or_code": str(course)}, "/internal/courses"
            ask = run.runtime.client.ask
            return (await ask(run.institution, "curriculum", path, Course, query=query)).code
    return None

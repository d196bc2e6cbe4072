"""Puts a notification in each inbox, and mails it at once or in a daily digest.

A crash just after sending sends that message again. Addresses are fetched each time, never kept.
"""

import logging
from collections.abc import Sequence
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.calls.accounts import CONTACTS, ContactsRequest
from journey_contracts.formatting import counted
from journey_contracts.roles import Role
from journey_notifications import store
from journey_notifications.deps import Deps
from journey_notifications.schemas import Notice, Notification, Pace, pace_of
from journey_runtime import Hopeless, Job, JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_school.courses import current_course
from journey_school.erasure.student_records import EraseStudent
from journey_school.institutions import school_zone
from journey_school.people import require_names

log = logging.getLogger(__name__)
_MOST_IN_A_DIGEST = 50


class Deliver(Job):
    notice: Notice
    to: ContactsRequest
    about: str | None = None
    mentions: tuple[UUID, ...] = ()
    or_admins: bool = False
    """If there is no one else to tell."""


class MailAtOnce(Job):
    person: UUID
    notification: UUID


class MailDigest(Job):
    person: UUID


async def deliver(job: Deliver, run: JobRun[Deps]) -> None:
    contacts = await run.call(CONTACTS, job.to)
    if job.or_admins and not contacts:
        contacts = await run.call(CONTACTS, ContactsRequest(roles=(Role.ADMIN,)))
    people = [contact.id for contact in contacts]
    notice = await _with_names(run, job)
    course = await current_course(run, notice.course) if notice.course else None
    zone = await school_zone(run)
    async with run.finish() as work:
        inboxes = await store.touch_inboxes(work, people)
        paces = [
            pace_of(notice.kind, notice.is_urgent, inbox.paces)
            if run.deps.sends_mail
            else Pace.NEVER
            for inbox in inboxes
        ]
        being_mailed = await store.being_mailed(work, people, notice.kind, job.about)
        has_digest = {inbox.person for inbox in inboxes if inbox.digest_due}
        code = course.code if course else None
        for added in await store.add_notifications(work, notice, code, job.about, inboxes, paces):
            if added.to_mail is Pace.AT_ONCE and added.id not in being_mailed:
                work.queue(MailAtOnce(person=added.person, notification=added.id))
            elif added.to_mail is Pace.DAILY and added.person not in has_digest:
                await _queue_digest(work, added.person, zone)


async def _with_names(run: JobRun, job: Deliver) -> Notice:
    names = await require_names(run, job.mentions)
    body = job.notice.body
    for person in job.mentions:
        body = body.replace(str(person), names.get(person, "someone who has left"))
    return job.notice.model_copy(update={"body": body})


async def _queue_digest(work: Work[Deps], person: UUID, zone: ZoneInfo) -> None:
    await store.set_digest_due(work, person, True)
    work.queue(MailDigest(person=person), delay=until_next(work.deps.settings.digest_hour, zone))


async def mail_at_once(job: MailAtOnce, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        due = await store.to_mail(work, job.person, Pace.AT_ONCE, job.notification)
    if due:
        await _send(run, job.person, due[0].heading, due)
        async with run.finish() as work:
            await store.mark_mailed(work, job.notification)


async def mail_digest(job: MailDigest, run: JobRun[Deps]) -> None:
    """What has been read in the inbox meanwhile is left out."""
    zone = await school_zone(run)
    async with run.work() as work:
        due = await store.to_mail(work, job.person, Pace.DAILY)
    if unread := [notification for notification in due if notification.read_at is None]:
        subject = f"Your daily digest: {counted(len(unread), 'notification')}"
        await _send(run, job.person, subject, unread)
    async with run.finish() as work:
        await store.set_digest_due(work, job.person, False)
        await store.mark_digest_mailed(work, job.person, due[0].number if due else 0)
        if await store.to_mail(work, job.person, Pace.DAILY):
            await _queue_digest(work, job.person, zone)


async def _send(
    run: JobRun[Deps], person: UUID, subject: str, notifications: Sequence[Notification]
) -> None:
    server = run.deps.mail_server
    server.require_up()
    text = _mail_text(notifications, run.deps.settings.public_url)
    for contact in await run.call(CONTACTS, ContactsRequest(people=(person,))):
        try:
            await server.send(contact.email, subject, text)
        except Hopeless as refusal:
            # It is still in their inbox.
            log.warning("a notification was not mailed: %s", refusal)


def _mail_text(notifications: Sequence[Notification], url: str | None) -> str:
    """Under /open, the web app leads from a path of the API to its page."""
    parts = []
    for notification in notifications[:_MOST_IN_A_DIGEST]:
        link = url and notification.link and f"{url}/open{notification.link}"
        parts.append("\n".join(filter(None, [notification.heading, notification.body, link])))
    if len(notifications) > len(parts):
        parts.append(f"{len(notifications) - len(parts):,} more are in your inbox.")
    closing = f"-- \nJourney OS. Choose what is mailed to you at {url or ''}/settings"
    return "\n\n".join([*parts, closing]) + "\n"


async def erase_student(job: EraseStudent, run: JobRun) -> None:
    async with run.finish() as work:
        await store.erase_student(work, job.tombstone.student)

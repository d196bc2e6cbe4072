"""E-mail, at once or in a daily digest. A crash just after sending sends that message again."""

import logging
from collections.abc import Sequence
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.calls.accounts import Contact, ContactsRequest
from journey_contracts.formatting import counted
from journey_notifications.notices import Notification, Pace
from journey_runtime import Hopeless, Job, JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_runtime.postgres import fetch_all

log = logging.getLogger(__name__)

_MOST_IN_A_DIGEST = 50


class MailAtOnce(Job):
    person: UUID
    notification: UUID


class MailDigest(Job):
    person: UUID


async def contacts(run: JobRun, asked: ContactsRequest) -> list[Contact]:
    """Addresses are asked for at each use, and never kept."""
    path = "/internal/people/contacts"
    return await run.runtime.client.ask(
        run.institution, "accounts", path, list[Contact], body=asked
    )


async def queue_digest(work: Work, person: UUID, zone: ZoneInfo) -> None:
    hour = work.deps.settings.digest_hour
    await work.db.execute("UPDATE inboxes SET digest_due = true WHERE person = $1", person)
    work.queue(MailDigest(person=person), delay=until_next(hour, zone))


async def mail_at_once(job: MailAtOnce, run: JobRun) -> None:
    async with run.work() as work:
        query = "SELECT * FROM notifications WHERE id = $1 AND to_mail = $2"
        due = await fetch_all(work.db, Notification, query, job.notification, Pace.AT_ONCE)
    if due:
        await _send(run, job.person, due[0].heading, due)
    async with run.finish() as work:
        query = "UPDATE notifications SET to_mail = NULL, mailed_at = now() WHERE id = ANY($1)"
        await work.db.execute(query, [each.id for each in due])


async def mail_digest(job: MailDigest, run: JobRun) -> None:
    """What has been read in the inbox meanwhile is left out."""
    zone = await run.runtime.client.school_zone(run.institution)
    waiting = "SELECT * FROM notifications WHERE person = $1 AND to_mail = $2 ORDER BY number DESC"
    async with run.work() as work:
        due = await fetch_all(work.db, Notification, waiting, job.person, Pace.DAILY)
    if unread := [each for each in due if each.read_at is None]:
        subject = f"Your daily digest: {counted(len(unread), 'notification')}"
        await _send(run, job.person, subject, unread)
    async with run.finish() as work:
        await work.db.execute("UPDATE inboxes SET digest_due = false WHERE person = $1", job.person)
        await work.db.execute(
            """
            UPDATE notifications SET to_mail = NULL, mailed_at = now()
            WHERE person = $1 AND to_mail = $2 AND number <= $3
            """,
            *(job.person, Pace.DAILY, due[0].number if due else 0),
        )
        if await work.db.fetch(waiting, job.person, Pace.DAILY):
            await queue_digest(work, job.person, zone)


async def _send(run: JobRun, person: UUID, subject: str, told: Sequence[Notification]) -> None:
    server = run.deps.mail_server
    server.require_up()
    text = letter(told, run.deps.settings.public_url)
    for contact in await contacts(run, ContactsRequest(people=(person,))):
        try:
            await server.send(contact.email, subject, text)
        except Hopeless as refusal:
            # It is still in their inbox.
            log.warning("a notification was not mailed: %s", refusal)


def letter(told: Sequence[Notification], url: str | None) -> str:
    """Under /open, the web app leads from a path of the API to its page."""
    parts = [
        "\n".join(filter(None, [it.heading, it.body, url and it.link and f"{url}/open{it.link}"]))
        for it in told[:_MOST_IN_A_DIGEST]
    ]
    if len(told) > len(parts):
        parts.append(f"{len(told) - len(parts):,} more are in your inbox.")
    closing = f"-- \nJourney OS. Choose what is mailed to you at {url or ''}/settings"
    return "\n\n".join([*parts, closing]) + "\n"

"""Mails a code that proves an address. It is made as it is sent, so none is stored as it is."""

from datetime import timedelta
from enum import StrEnum
from importlib.resources import files
from string import Template
from typing import NamedTuple
from uuid import UUID

from journey_accounts.deps import Deps
from journey_accounts.institutions import store as institutions
from journey_accounts.invitations import store
from journey_accounts.invitations.schemas import InvitationState
from journey_accounts.passwords import store as passwords
from journey_accounts.people import store as people
from journey_accounts.sign_in.store import password_of
from journey_runtime import Hopeless, Job, JobRun, Work
from journey_runtime.failures.retries import is_outage


class Purpose(StrEnum):
    INVITATION = "invitation"
    REGISTRATION = "registration"
    RESET = "reset"


class _Letter(NamedTuple):
    subject: str
    opening: str
    life: timedelta
    life_in_words: str


LETTERS = {
    Purpose.INVITATION: _Letter(
        "Your invitation to Journey OS",
        "{school} invites you to Journey OS.",
        timedelta(days=7),
        "seven days",
    ),
    Purpose.REGISTRATION: _Letter(
        "Confirm your address for Journey OS",
        "Someone asked to register this address with {school} on Journey OS.",
        timedelta(days=1),
        "one day",
    ),
    Purpose.RESET: _Letter(
        "Reset your Journey OS password",
        "Someone asked to reset your password for {school} on Journey OS.",
        timedelta(hours=1),
        "one hour",
    ),
}


class MailCode(Job):
    purpose: Purpose
    email: str
    invitation: UUID | None = None


async def mail_code(job: MailCode, run: JobRun[Deps]) -> None:
    """The look-ups are here, so that a request's time doesn't tell who has an account."""
    institution = await _institution_for(job, run)
    if institution is None:
        return
    letter = LETTERS[job.purpose]
    is_invitation = job.purpose is Purpose.INVITATION
    async with run.work() as outer, outer.within(institution) as work:
        person = await people.with_email(work, job.email)
        if not (person.active if person else job.purpose is Purpose.REGISTRATION):
            return
        invited = person.id if person and is_invitation else None
        if invited and not await store.is_to_be_sent(work, invited, job.invitation):
            return
        # Earlier codes stay: anyone can ask for this mail, and must not end an invitation by it.
        code = await passwords.new_code(work, job.email, person.id if person else None, letter.life)
        opening = letter.opening.format(school=(await institutions.school(work)).name)
    try:
        await _send(run.deps, job.email, letter, opening, code)
    except Exception as error:
        async with run.work() as outer, outer.within(institution) as work:
            await passwords.drop_code(work, code)
            if invited:
                await _record_failure(work, invited, job.invitation, error)
        if invited and isinstance(error, Hopeless):
            return
        raise
    if invited:
        async with run.finish() as work:
            sent = InvitationState.INVITED
            await store.record_outcome(work, invited, job.invitation, sent, life=letter.life)


async def _send(deps: Deps, email: str, letter: _Letter, opening: str, code: str) -> None:
    template = Template(files(__package__).joinpath("letter.txt").read_text("utf-8"))
    # A browser keeps what follows # to itself, so the code reaches no log on the way.
    url = deps.settings.public_url
    page = f"{url}/password#{code}" if url else '"I have a code", on the sign-in page'
    text = template.substitute(opening=opening, code=code, life=letter.life_in_words, page=page)
    deps.mail_server.require_up()
    await deps.mail_server.send(email, letter.subject, text)


async def _record_failure(work: Work, person: UUID, key: UUID | None, error: Exception) -> None:
    is_known = isinstance(error, Hopeless) or is_outage(error)
    cause = str(error) if is_known else "the message could not be made"
    problem = f"{cause[:1].upper()}{cause[1:]}."
    state = InvitationState.DELAYED if is_outage(error) else InvitationState.FAILED
    await store.record_outcome(work, person, key, state, problem=problem)
    if state is InvitationState.FAILED:
        work.audit("invitation.failed", person, detail=cause)


async def _institution_for(job: MailCode, run: JobRun) -> UUID | None:
    if job.purpose is Purpose.INVITATION:
        return run.institution
    look_up = password_of if job.purpose is Purpose.RESET else passwords.domain_of
    async with run.runtime.database.connection() as db:
        found = await look_up(db, job.email)
    return found.institution if found else None

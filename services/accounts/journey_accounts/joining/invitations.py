"""Codes that prove an address. Each is made as its mail is sent, so none is stored as it is."""

from datetime import timedelta
from enum import StrEnum
from importlib.resources import files
from string import Template
from typing import NamedTuple
from uuid import UUID

from journey_accounts.joining import store
from journey_accounts.people import store as people
from journey_accounts.people.person import Person
from journey_accounts.settings import AccountsSettings
from journey_accounts.signing_in.store import password_of
from journey_contracts.base import Model
from journey_contracts.reports import ActionAudited
from journey_runtime.http.problems import Problem
from journey_runtime.jobs import JobRun
from journey_runtime.mail import send_mail
from journey_runtime.runtime import Runtime
from journey_runtime.work import Job, Work


class Purpose(StrEnum):
    INVITATION = "invitation"
    REGISTRATION = "registration"
    RESET = "reset"


class _Letter(NamedTuple):
    subject: str
    opening: str
    life: timedelta
    life_in_words: str


_LETTERS = {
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


class Invitation(Model):
    mailed: bool
    code: str | None = None
    """Where there is no mail server: hand it to the person. It is shown once, and lasts a week."""


class MailCode(Job):
    purpose: Purpose
    email: str


def has_mail(runtime: Runtime) -> bool:
    return runtime.settings_as(AccountsSettings).smtp_url is not None


def require_mail(runtime: Runtime) -> None:
    if not has_mail(runtime):
        detail = "This installation sends no mail. An admin can hand out an invitation's code."
        raise Problem(409, "no-mail", detail)


async def invite(work: Work, person: Person) -> Invitation:
    work.publish(ActionAudited(action="person.invited", target=person.id))
    await store.use_up_codes(work, person.email)
    if has_mail(work.runtime):
        work.queue(MailCode(purpose=Purpose.INVITATION, email=person.email))
        return Invitation(mailed=True)
    life = _LETTERS[Purpose.INVITATION].life
    return Invitation(mailed=False, code=await store.new_code(work, person.email, person.id, life))


async def mail_code(job: MailCode, run: JobRun) -> None:
    """The look-ups are here, so that a request's time doesn't tell who has an account."""
    institution = await _institution_for(job, run)
    if institution is None:
        return
    letter = _LETTERS[job.purpose]
    async with run.work() as outer, outer.within(institution) as work:
        person = await people.with_email(work, job.email)
        if not (person.active if person else job.purpose is Purpose.REGISTRATION):
            return
        # An earlier try of this job may have left one.
        await store.use_up_codes(work, job.email)
        code = await store.new_code(work, job.email, person.id if person else None, letter.life)
        opening = letter.opening.format(school=await store.institution_name(work))
    template = Template(files("journey_accounts.joining").joinpath("letter.txt").read_text("utf-8"))
    settings = run.runtime.settings_as(AccountsSettings)
    # A browser keeps what follows # to itself, so the code reaches no log on the way.
    url = settings.public_url
    page = f"{url}/password#{code}" if url else '"I have a code", on the sign-in page'
    text = template.substitute(opening=opening, code=code, life=letter.life_in_words, page=page)
    await send_mail(settings, job.email, letter.subject, text)


async def _institution_for(job: MailCode, run: JobRun) -> UUID | None:
    if job.purpose is Purpose.INVITATION:
        return run.institution
    look_up = password_of if job.purpose is Purpose.RESET else store.domain_of
    async with run.runtime.database.connection() as db:
        found = await look_up(db, job.email)
    return found.institution if found else None

"""Codes that prove an address. Each is made as its mail is sent, so none is stored as it is."""

import asyncio
import time
from datetime import timedelta
from enum import StrEnum
from importlib.resources import files
from string import Template
from typing import NamedTuple
from uuid import UUID, uuid4

from journey_accounts.joining import access, store
from journey_accounts.joining.access import IN_ANOTHER_SCHOOL, InvitationState
from journey_accounts.people import store as people
from journey_accounts.people.person import Person
from journey_accounts.signing_in.store import password_of
from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_runtime import Hopeless, Job, JobRun, Problem, Runtime, Work
from journey_runtime.failures.retries import is_outage
from journey_runtime.http import RequestContext

# How long a reply waits to tell what the mail server said.
_PATIENCE_SECONDS = 5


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
    """Whether it goes by mail. `state` says whether the mail server has taken it."""
    code: str | None = None
    """Where it is not mailed: hand it to the person. It is shown once, and lasts a week."""
    state: InvitationState = InvitationState.INVITED
    problem: str | None = None
    """Why it failed or is delayed."""


class MailCode(Job):
    purpose: Purpose
    email: str
    invitation: UUID | None = None


def has_mail(runtime: Runtime) -> bool:
    return runtime.deps.settings.smtp_url is not None


def require_mail(runtime: Runtime) -> None:
    if not has_mail(runtime):
        detail = "This installation sends no mail. An admin can hand out an invitation's code."
        raise Problem(409, "no-mail", detail)


async def require_free_address(work: Work, email: str) -> None:
    """For someone whose only way in is a password."""
    if await access.in_any_school(work, [email], but=work.institution):
        detail = f"{email} belongs to another school, and an address signs in to only one."
        raise Problem(409, "email-taken", f"{detail} Give another address.")


async def invite(work: Work, person: Person, *, by_hand: bool = False) -> Invitation:
    """Their earlier codes end."""
    invitation = uuid4()
    await access.open_invitation(work, person.id, invitation)
    if await access.signs_in_elsewhere(work, [person.email]):
        failed = InvitationState.FAILED
        await access.record_outcome(work, person.id, invitation, failed, problem=IN_ANOTHER_SCHOOL)
        return Invitation(mailed=False, state=failed, problem=IN_ANOTHER_SCHOOL)
    await store.use_up_codes(work, person.email)
    if work.deps.settings.smtp_url is not None and not by_hand:
        work.publish(ActionAudited(action="person.invited", target=person.id))
        work.queue(MailCode(purpose=Purpose.INVITATION, email=person.email, invitation=invitation))
        return Invitation(mailed=True, state=InvitationState.SENDING)
    work.publish(ActionAudited(action="person.invited", target=person.id, detail="by a link"))
    life = _LETTERS[Purpose.INVITATION].life
    await access.record_outcome(work, person.id, invitation, InvitationState.INVITED, life=life)
    return Invitation(mailed=False, code=await store.new_code(work, person.email, person.id, life))


async def outcome_of(ctx: RequestContext, person: Person, invitation: Invitation) -> Invitation:
    """Waits a little for the mail server's answer. One that it refuses gets a code to hand on."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while invitation.state is InvitationState.SENDING and time.monotonic() < deadline:
        await asyncio.sleep(0.1)
        async with ctx.runtime.work(person.institution, ctx.caller.sub) as work:
            known = (await access.access_of(work, [person.id])).get(person.id)
            state = (known and known.invitation) or InvitationState.INVITED
            problem = known.problem if known else None
            if state is InvitationState.FAILED:
                life = _LETTERS[Purpose.INVITATION].life
                code = await store.new_code(work, person.email, person.id, life)
                return Invitation(mailed=False, code=code, state=state, problem=problem)
        invitation = Invitation(mailed=True, state=state, problem=problem)
    return invitation


async def mail_code(job: MailCode, run: JobRun) -> None:
    """The look-ups are here, so that a request's time doesn't tell who has an account."""
    institution = await _institution_for(job, run)
    if institution is None:
        return
    letter = _LETTERS[job.purpose]
    is_invitation = job.purpose is Purpose.INVITATION
    async with run.work() as outer, outer.within(institution) as work:
        person = await people.with_email(work, job.email)
        if not (person.active if person else job.purpose is Purpose.REGISTRATION):
            return
        invited = person.id if person and is_invitation else None
        if invited and not await access.is_to_be_sent(work, invited, job.invitation):
            return
        # Earlier codes stay: anyone can ask for this mail, and must not end an invitation by it.
        code = await store.new_code(work, job.email, person.id if person else None, letter.life)
        opening = letter.opening.format(school=await store.institution_name(work))
    try:
        await _send(run.runtime, job.email, letter, opening, code)
    except Exception as error:
        async with run.work() as outer, outer.within(institution) as work:
            await store.drop_code(work, code)
            if invited:
                await _record_trouble(work, invited, job.invitation, error)
        if invited and isinstance(error, Hopeless):
            return
        raise
    if invited:
        async with run.finish() as work:
            sent = InvitationState.INVITED
            await access.record_outcome(work, invited, job.invitation, sent, life=letter.life)


async def _send(runtime: Runtime, email: str, letter: _Letter, opening: str, code: str) -> None:
    template = Template(files("journey_accounts.joining").joinpath("letter.txt").read_text("utf-8"))
    # A browser keeps what follows # to itself, so the code reaches no log on the way.
    url = runtime.deps.settings.public_url
    page = f"{url}/password#{code}" if url else '"I have a code", on the sign-in page'
    text = template.substitute(opening=opening, code=code, life=letter.life_in_words, page=page)
    server = runtime.deps.mail_server
    server.require_up()
    await server.send(email, letter.subject, text)


async def _record_trouble(work: Work, person: UUID, key: UUID | None, error: Exception) -> None:
    is_known = isinstance(error, Hopeless) or is_outage(error)
    cause = str(error) if is_known else "the message could not be made"
    problem = f"{cause[:1].upper()}{cause[1:]}."
    state = InvitationState.DELAYED if is_outage(error) else InvitationState.FAILED
    await access.record_outcome(work, person, key, state, problem=problem)
    if state is InvitationState.FAILED:
        work.publish(ActionAudited(action="invitation.failed", target=person, detail=cause))


async def _institution_for(job: MailCode, run: JobRun) -> UUID | None:
    if job.purpose is Purpose.INVITATION:
        return run.institution
    look_up = password_of if job.purpose is Purpose.RESET else store.domain_of
    async with run.runtime.database.connection() as db:
        found = await look_up(db, job.email)
    return found.institution if found else None

"""Invites one person, by mail or with a code that the admin hands on."""

import asyncio
import time
from uuid import uuid4

from journey_accounts.deps import Deps
from journey_accounts.invitations import store
from journey_accounts.invitations.jobs import LETTERS, MailCode, Purpose
from journey_accounts.invitations.schemas import Invitation, InvitationState
from journey_accounts.invitations.store import IN_ANOTHER_SCHOOL
from journey_accounts.passwords import store as passwords
from journey_contracts.people import Person
from journey_runtime import Problem, Work
from journey_runtime.http import RequestContext

# How long a reply waits to tell what the mail server said.
_PATIENCE_SECONDS = 5
_LIFE = LETTERS[Purpose.INVITATION].life


def require_mail(deps: Deps) -> None:
    if not deps.sends_mail:
        detail = "This installation sends no mail. An admin can hand out an invitation's code."
        raise Problem(409, "no-mail", detail)


async def require_free_address(work: Work, email: str) -> None:
    """For someone whose only way in is a password."""
    if await store.in_any_school(work, [email], but=work.institution):
        detail = f"{email} belongs to another school, and an address signs in to only one."
        raise Problem(409, "email-taken", f"{detail} Give another address.")


async def invite(work: Work, person: Person, *, by_mail: bool) -> Invitation:
    """Their earlier codes end."""
    invitation = uuid4()
    await store.open_invitation(work, person.id, invitation)
    if await store.signs_in_elsewhere(work, [person.email]):
        failed = InvitationState.FAILED
        await store.record_outcome(work, person.id, invitation, failed, problem=IN_ANOTHER_SCHOOL)
        return Invitation(mailed=False, state=failed, problem=IN_ANOTHER_SCHOOL)
    await passwords.use_up_codes(work, person.email)
    if by_mail:
        work.audit("person.invited", person.id)
        work.queue(MailCode(purpose=Purpose.INVITATION, email=person.email, invitation=invitation))
        return Invitation(mailed=True, state=InvitationState.SENDING)
    work.audit("person.invited", person.id, detail="by a link")
    await store.record_outcome(work, person.id, invitation, InvitationState.INVITED, life=_LIFE)
    code = await passwords.new_code(work, person.email, person.id, _LIFE)
    return Invitation(mailed=False, code=code)


async def await_delivery(ctx: RequestContext, person: Person, invitation: Invitation) -> Invitation:
    """Waits a little for the mail server's answer. One that it refuses gets a code to hand on."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while invitation.state is InvitationState.SENDING and time.monotonic() < deadline:
        await asyncio.sleep(0.1)
        async with ctx.runtime.work(person.institution, ctx.caller.sub) as work:
            access = (await store.access_of(work, [person.id])).get(person.id)
            state = (access and access.invitation) or InvitationState.INVITED
            problem = access.problem if access else None
            if state is InvitationState.FAILED:
                code = await passwords.new_code(work, person.email, person.id, _LIFE)
                return Invitation(mailed=False, code=code, state=state, problem=problem)
        invitation = Invitation(mailed=True, state=state, problem=problem)
    return invitation

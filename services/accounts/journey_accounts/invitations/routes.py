from uuid import UUID

from journey_accounts.deps import Deps
from journey_accounts.invitations import schemas, store
from journey_accounts.invitations.invite import await_delivery, invite, require_mail
from journey_accounts.invitations.store import IN_ANOTHER_SCHOOL
from journey_accounts.people import store as people
from journey_accounts.rules import ADMIN
from journey_runtime import Problem
from journey_runtime.http import Context, Routes

routes = Routes("joining")


@routes.post("/v1/people/{person}/invitation", ADMIN, status=201)
async def invite_person(
    person: UUID, ctx: Context[Deps], body: schemas.Inviting | None = None
) -> schemas.Invitation:
    """Earlier codes end. It also serves someone who has lost their password."""
    async with ctx.work() as work:
        await people.lock_people(work)
        invited = await people.require_person(work, person)
        if not invited.active:
            raise Problem(409, "deactivated", "This person is deactivated. Reactivate them first.")
        if await store.signs_in_elsewhere(work, [invited.email]):
            raise Problem(409, "email-taken", IN_ANOTHER_SCHOOL)
        by_mail = ctx.deps.sends_mail and not (body and body.by_hand)
        invitation = await invite(work, invited, by_mail=by_mail)
    return await await_delivery(ctx, invited, invitation)


@routes.get("/v1/invitations", ADMIN)
async def count_people_by_access(ctx: Context[Deps]) -> schemas.AccessCounts:
    """How many have signed in, are invited, and so on."""
    async with ctx.work() as work:
        people_by_state = await store.count_by_state(work)
    return schemas.AccessCounts(people=people_by_state, sends_mail=ctx.deps.sends_mail)


@routes.post("/v1/invitations", ADMIN)
async def invite_all(body: schemas.Uninvited, ctx: Context[Deps]) -> schemas.Invited:
    """Mails everyone who was never invited, or everyone whose invitation has lapsed or failed."""
    require_mail(ctx.deps)
    async with ctx.work() as work:
        await people.lock_people(work)
        everyone = await people.everyone(work)
        states = await store.access_of(work, [person.id for person in everyone])
        invitations = [
            await invite(work, person, by_mail=True)
            for person in everyone
            if states[person.id].state == body.access
        ]
    return schemas.Invited(people=sum(invitation.mailed for invitation in invitations))

from uuid import UUID, uuid4

from journey_accounts.institutions import store
from journey_accounts.institutions.events import publish_school
from journey_accounts.institutions.store import Application, ApplicationStatus, Institution
from journey_accounts.joining import access
from journey_accounts.joining.access import Access, AccessState
from journey_accounts.joining.invitations import (
    Invitation,
    invite,
    outcome_of,
    require_free_address,
)
from journey_accounts.joining.store import institution_name
from journey_accounts.people import store as people
from journey_accounts.people.adding import AddedPerson, Adding, Newcomer
from journey_accounts.people.person import Person
from journey_accounts.people.views import PersonView, viewed
from journey_accounts.rules import OPERATOR, SUPER_ADMIN
from journey_accounts.signing_in import throttle
from journey_accounts.signing_in.store import has_password
from journey_contracts.base import PLATFORM, Model, Name, Note
from journey_contracts.common_events import ActionAudited
from journey_contracts.email_addresses import Email
from journey_contracts.roles import Role
from journey_runtime import Problem, Work, forbidden, found, not_found
from journey_runtime.http import ANYONE, Context, IdempotentContext, Page, Paging, Routes
from journey_runtime.http.rules import services

routes = Routes("institutions")

_WAITING = "waiting application"


class NewApplication(Model):
    school: Name
    name: Name
    """Of the person who would be its first admin."""
    email: Email
    message: Note | None = None


class NewInstitution(Model):
    name: Name
    admin: Newcomer


class OtherAddress(Model):
    email: Email | None = None
    """For the first admin, in place of one that is wrong or belongs to another school."""


class ListedApplication(Application):
    in_another_school: bool
    """Whether its address is, so that it can be approved only with another."""


class FirstAdmin(Model):
    email: str
    access: Access


class ListedInstitution(Institution):
    awaited_admin: FirstAdmin | None
    """While no one has entered the school."""


class FoundedInstitution(Institution):
    invitation: Invitation | None
    """Its first admin's."""


@routes.post("/v1/waitlist", ANYONE, status=202, json=False)
async def join_waitlist(body: NewApplication, ctx: Context) -> None:
    """Applying twice makes one application."""
    await throttle.count_request(ctx)
    async with ctx.runtime.work(PLATFORM) as work:
        await store.add_application(work, body.school, body.name, body.email, body.message)


@routes.get("/v1/waitlist", SUPER_ADMIN)
async def list_waitlist(
    ctx: Context, window: Paging, status: ApplicationStatus = ApplicationStatus.WAITING
) -> Page[ListedApplication]:
    async with ctx.work() as work:
        listed = await store.applications(work, status, window)
        waiting = [one.email for one in listed if one.status is ApplicationStatus.WAITING]
        taken = await access.in_any_school(work, waiting)
    return window.page(
        [ListedApplication(**dict(one), in_another_school=one.email in taken) for one in listed]
    )


@routes.post("/v1/waitlist/{application}/approval", SUPER_ADMIN, status=201)
async def approve_application(
    application: UUID, ctx: IdempotentContext, body: OtherAddress | None = None
) -> FoundedInstitution:
    """Founds the institution, and invites the applicant as its admin."""
    adding: Adding | None = None

    async def create(work: Work) -> Institution:
        nonlocal adding
        applied = found(await store.settle(work, application, ApplicationStatus.APPROVED), _WAITING)
        email = (body and body.email) or applied.email
        adding = Adding(Newcomer(name=applied.name, email=email), hashed=None)
        return await _found(work, applied.school, adding)

    institution = await ctx.idempotent(body, create)
    invitation = await adding.outcome(ctx) if adding else None
    return FoundedInstitution(**dict(institution), invitation=invitation)


@routes.post("/v1/waitlist/{application}/refusal", SUPER_ADMIN)
async def refuse_application(application: UUID, ctx: Context) -> Application:
    async with ctx.work() as work:
        refused = found(await store.settle(work, application, ApplicationStatus.REFUSED), _WAITING)
        work.publish(ActionAudited(action="application.refused", target=application))
    return refused


@routes.post("/v1/institutions", SUPER_ADMIN, status=201)
async def create_institution(body: NewInstitution, ctx: IdempotentContext) -> FoundedInstitution:
    """With its first admin, who then adds everyone else."""
    if body.admin.password and ctx.caller.sub != OPERATOR:
        raise forbidden("A super admin may not know a school's passwords. Leave it out to invite.")
    adding = await Adding.of(ctx.runtime, body.admin)

    async def create(work: Work) -> Institution:
        return await _found(work, body.name, adding)

    institution = await ctx.idempotent(body, create)
    return FoundedInstitution(**dict(institution), invitation=await adding.outcome(ctx))


@routes.get("/v1/institutions", SUPER_ADMIN)
async def list_institutions(ctx: Context, window: Paging) -> Page[ListedInstitution]:
    listed = []
    async with ctx.work() as platform:
        for institution in await store.institutions(platform, window):
            async with platform.within(institution.id) as work:
                awaited = None
                if admin := await _awaited_admin(work):
                    standing = await access.access_of(work, [admin.id])
                    awaited = FirstAdmin(email=admin.email, access=standing[admin.id])
            listed.append(ListedInstitution(**dict(institution), awaited_admin=awaited))
    return window.page(listed)


@routes.post("/v1/institutions/{institution}/invitation", SUPER_ADMIN, status=201)
async def invite_first_admin_again(
    institution: UUID, ctx: Context, body: OtherAddress | None = None
) -> Invitation:
    """Only while the school holds no one but that admin, who has not yet chosen a password."""
    async with ctx.work() as platform, platform.within(institution) as work:
        await people.lock_people(work)
        if institution == PLATFORM or not await people.first_people(work, 1):
            raise not_found("institution")
        before = await _awaited_admin(work)
        if before is None:
            raise Problem(409, "school-in-use", "The school is in use. Its own admins invite now.")
        admin = before.changed(email=(body and body.email) or before.email)
        await require_free_address(work, admin.email)
        await people.save(work, [(before, admin)])
        invitation = await invite(work, admin)
    return await outcome_of(ctx, admin, invitation)


async def _awaited_admin(work: Work) -> Person | None:
    members = await people.first_people(work, 2)
    if len(members) != 1 or await has_password(work, members[0].id):
        return None
    standing = await access.access_of(work, [members[0].id])
    return None if standing[members[0].id].state is AccessState.SIGNED_IN else members[0]


@routes.post("/v1/super-admins", SUPER_ADMIN, status=201)
async def add_super_admin(body: Newcomer, ctx: IdempotentContext) -> AddedPerson:
    adding = await Adding.of(ctx.runtime, body)

    async def create(work: Work) -> Person:
        await require_free_address(work, body.email)
        return await adding.add(work, Role.SUPER_ADMIN)

    person = await ctx.idempotent(body, create)
    return AddedPerson(**dict(person), invitation=await adding.outcome(ctx))


@routes.get("/v1/super-admins", SUPER_ADMIN)
async def list_super_admins(ctx: Context) -> list[PersonView]:
    async with ctx.work() as work:
        return await viewed(work, ctx.caller, await people.everyone(work))


@routes.post("/v1/super-admins/{person}/invitation", SUPER_ADMIN, status=201)
async def invite_super_admin_again(person: UUID, ctx: Context) -> Invitation:
    """Only one who has not yet chosen a password."""
    async with ctx.work() as work:
        await people.lock_people(work)
        invited = found(await people.person(work, person), "super admin")
        if not invited.active or await has_password(work, person):
            raise Problem(409, "not-awaited", "They have a password, or are deactivated.")
        await require_free_address(work, invited.email)
        invitation = await invite(work, invited)
    return await outcome_of(ctx, invited, invitation)


@routes.delete("/v1/super-admins/{person}", SUPER_ADMIN, status=204)
async def deactivate_super_admin(person: UUID, ctx: Context) -> None:
    async with ctx.work() as work:
        await people.lock_people(work)
        before = found(await people.person(work, person), "super admin")
        await people.save(work, [(before, before.changed(active=False))])


async def _found(platform: Work, name: str, admin: Adding) -> Institution:
    async with platform.within(uuid4()) as work:
        await require_free_address(work, admin.new.email)
        institution = await store.add_institution(work, name)
        await admin.add(work, Role.ADMIN)
        await publish_school(work)
    platform.publish(ActionAudited(action="institution.founded", target=institution.id))
    return institution


@routes.get("/internal/institution/name", services("insights"))
async def get_institution_name(ctx: Context) -> str:
    async with ctx.work() as work:
        return await institution_name(work)

"""What super admins do: the waitlist, founding schools, and adding one another."""

from uuid import UUID, uuid4

from journey_accounts.deps import Deps
from journey_accounts.institutions import store
from journey_accounts.institutions.schemas import (
    Application,
    ApplicationStatus,
    FirstAdmin,
    FoundedInstitution,
    Institution,
    ListedApplication,
    ListedInstitution,
    NewApplication,
    NewInstitution,
    OtherAddress,
)
from journey_accounts.invitations import store as invitations
from journey_accounts.invitations.invite import await_delivery, invite, require_free_address
from journey_accounts.invitations.schemas import AccessState, Invitation
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_accounts.people.onboarding import Onboarding
from journey_accounts.people.schemas import AddedPerson, Newcomer, PersonView
from journey_accounts.people.views import person_views
from journey_accounts.rules import OPERATOR, SUPER_ADMIN
from journey_accounts.sign_in import throttle
from journey_accounts.sign_in.store import has_password
from journey_contracts.base import PLATFORM
from journey_contracts.people import Person
from journey_contracts.roles import Role
from journey_runtime import Problem, Work, forbidden, not_found
from journey_runtime.http import ANYONE, Context, IdempotentContext, Page, Paging, Routes

routes = Routes("institutions")


@routes.post("/v1/waitlist", ANYONE, status=202, json=False)
async def join_waitlist(body: NewApplication, ctx: Context[Deps]) -> None:
    """Applying twice makes one application."""
    await throttle.count_request(ctx)
    async with ctx.runtime.work(PLATFORM) as work:
        await store.add_application(work, body)


@routes.get("/v1/waitlist", SUPER_ADMIN)
async def list_waitlist(
    ctx: Context, window: Paging, status: ApplicationStatus = ApplicationStatus.WAITING
) -> Page[ListedApplication]:
    async with ctx.work() as work:
        rows = await store.applications(work, status, window)
        waiting = [row.email for row in rows if status is ApplicationStatus.WAITING]
        taken = await invitations.in_any_school(work, waiting)
    return window.page(
        [ListedApplication(**dict(row), in_another_school=row.email in taken) for row in rows]
    )


@routes.post("/v1/waitlist/{application}/approval", SUPER_ADMIN, status=201)
async def approve_application(
    application: UUID, ctx: IdempotentContext[Deps], body: OtherAddress | None = None
) -> FoundedInstitution:
    """Founds the institution, and invites the applicant as its admin."""
    onboarding = Onboarding(ctx)

    async def create(work: Work) -> Institution:
        approved = await store.decide_application(work, application, ApplicationStatus.APPROVED)
        admin = Newcomer(name=approved.name, email=(body and body.email) or approved.email)
        return await _found_school(work, approved.school, admin, onboarding)

    institution = await ctx.idempotent(body, create)
    return FoundedInstitution(**dict(institution), invitation=await onboarding.invitation())


@routes.post("/v1/waitlist/{application}/refusal", SUPER_ADMIN)
async def refuse_application(application: UUID, ctx: Context) -> Application:
    async with ctx.work() as work:
        work.audit("application.refused", application)
        return await store.decide_application(work, application, ApplicationStatus.REFUSED)


@routes.post("/v1/institutions", SUPER_ADMIN, status=201)
async def create_institution(
    body: NewInstitution, ctx: IdempotentContext[Deps]
) -> FoundedInstitution:
    """With its first admin, who then adds everyone else."""
    if body.admin.password and ctx.caller.sub != OPERATOR:
        raise forbidden("A super admin may not know a school's passwords. Leave it out to invite.")
    onboarding = await Onboarding.of(ctx, body.admin)

    async def create(work: Work) -> Institution:
        return await _found_school(work, body.name, body.admin, onboarding)

    institution = await ctx.idempotent(body, create)
    return FoundedInstitution(**dict(institution), invitation=await onboarding.invitation())


async def _found_school(
    platform: Work, name: str, admin: Newcomer, onboarding: Onboarding
) -> Institution:
    async with platform.within(uuid4()) as work:
        await require_free_address(work, admin.email)
        await store.add_institution(work, name)
        await onboarding.add(work, admin, Role.ADMIN)
        await store.publish_school(work)
    platform.audit("institution.founded", work.institution)
    return Institution(id=work.institution, name=name)


@routes.get("/v1/institutions", SUPER_ADMIN)
async def list_institutions(ctx: Context, window: Paging) -> Page[ListedInstitution]:
    awaited = {}
    async with ctx.work() as platform:
        schools = await store.institutions(platform, window)
        # Row-level security shows one school's people at a time, so the others are ruled out first.
        for key in await store.without_any_password(platform, schools):
            async with platform.within(key) as work:
                if admin := await _awaited_admin(work):
                    access = await invitations.access_of(work, [admin.id])
                    awaited[key] = FirstAdmin(email=admin.email, access=access[admin.id])
    return window.page(
        [ListedInstitution(**dict(row), awaited_admin=awaited.get(row.id)) for row in schools]
    )


@routes.post("/v1/institutions/{institution}/invitation", SUPER_ADMIN, status=201)
async def invite_first_admin_again(
    institution: UUID, ctx: Context[Deps], body: OtherAddress | None = None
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
        await save_people(work, [(before, admin)])
        invitation = await invite(work, admin, by_mail=ctx.deps.sends_mail)
    return await await_delivery(ctx, admin, invitation)


async def _awaited_admin(work: Work) -> Person | None:
    members = await people.first_people(work, 2)
    if len(members) != 1 or await has_password(work, members[0].id):
        return None
    access = await invitations.access_of(work, [members[0].id])
    return None if access[members[0].id].state is AccessState.SIGNED_IN else members[0]


@routes.post("/v1/super-admins", SUPER_ADMIN, status=201)
async def add_super_admin(body: Newcomer, ctx: IdempotentContext[Deps]) -> AddedPerson:
    onboarding = await Onboarding.of(ctx, body)

    async def create(work: Work) -> Person:
        await require_free_address(work, body.email)
        return await onboarding.add(work, body, Role.SUPER_ADMIN)

    person = await ctx.idempotent(body, create)
    return AddedPerson(**dict(person), invitation=await onboarding.invitation())


@routes.get("/v1/super-admins", SUPER_ADMIN)
async def list_super_admins(ctx: Context) -> list[PersonView]:
    async with ctx.work() as work:
        return await person_views(work, ctx.caller, await people.everyone(work))


@routes.post("/v1/super-admins/{person}/invitation", SUPER_ADMIN, status=201)
async def invite_super_admin_again(person: UUID, ctx: Context[Deps]) -> Invitation:
    """Only one who has not yet chosen a password."""
    async with ctx.work() as work:
        await people.lock_people(work)
        invited = await people.require_person(work, person, "super admin")
        if not invited.active or await has_password(work, person):
            raise Problem(409, "not-awaited", "They have a password, or are deactivated.")
        await require_free_address(work, invited.email)
        invitation = await invite(work, invited, by_mail=ctx.deps.sends_mail)
    return await await_delivery(ctx, invited, invitation)


@routes.delete("/v1/super-admins/{person}", SUPER_ADMIN, status=204)
async def deactivate_super_admin(person: UUID, ctx: Context) -> None:
    async with ctx.work() as work:
        await people.lock_people(work)
        before = await people.require_person(work, person, "super admin")
        await save_people(work, [(before, before.changed(active=False))])

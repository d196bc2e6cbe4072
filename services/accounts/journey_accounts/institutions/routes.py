from uuid import UUID, uuid4

from journey_accounts.institutions import store
from journey_accounts.institutions.store import Application, ApplicationStatus, Institution
from journey_accounts.joining.invitations import Invitation, invite
from journey_accounts.joining.store import institution_name
from journey_accounts.people import store as people
from journey_accounts.people.adding import AddedPerson, Adding, Newcomer
from journey_accounts.people.person import Person
from journey_accounts.rules import OPERATOR, SUPER_ADMIN
from journey_accounts.signing_in import throttle
from journey_accounts.signing_in.store import has_password
from journey_contracts.addresses import Email
from journey_contracts.base import PLATFORM, Model, Name, Note
from journey_contracts.reports import ActionAudited
from journey_contracts.roles import Role
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, forbidden, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ANYONE, services
from journey_runtime.work import Work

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


class FoundedInstitution(Institution):
    invitation: Invitation | None
    """Its first admin's."""


@routes.post("/v1/waitlist", ANYONE, status=202, json=False)
async def join_waitlist(body: NewApplication, call: Call) -> None:
    """Applying twice makes one application."""
    await throttle.count_request(call)
    async with call.runtime.work(PLATFORM) as work:
        await store.add_application(work, body.school, body.name, body.email, body.message)


@routes.get("/v1/waitlist", SUPER_ADMIN)
async def list_waitlist(
    call: Call, window: Paging, status: ApplicationStatus = ApplicationStatus.WAITING
) -> Page[Application]:
    async with call.work() as work:
        return window.page(await store.applications(work, status, window))


@routes.post("/v1/waitlist/{application}/approval", SUPER_ADMIN, status=201)
async def approve_application(application: UUID, call: CreatingCall) -> FoundedInstitution:
    """Founds the institution, and invites the applicant as its admin."""
    invitation = None

    async def create(work: Work) -> Institution:
        nonlocal invitation
        applied = found(await store.settle(work, application, ApplicationStatus.APPROVED), _WAITING)
        adding = Adding(Newcomer(name=applied.name, email=applied.email), hashed=None)
        institution = await _found(work, applied.school, adding)
        invitation = adding.invitation
        return institution

    return FoundedInstitution(**dict(await call.once(None, create)), invitation=invitation)


@routes.post("/v1/waitlist/{application}/refusal", SUPER_ADMIN)
async def refuse_application(application: UUID, call: Call) -> Application:
    async with call.work() as work:
        refused = found(await store.settle(work, application, ApplicationStatus.REFUSED), _WAITING)
        work.publish(ActionAudited(action="application.refused", target=application))
    return refused


@routes.post("/v1/institutions", SUPER_ADMIN, status=201)
async def create_institution(body: NewInstitution, call: CreatingCall) -> FoundedInstitution:
    """With its first admin, who then adds everyone else."""
    if body.admin.password and call.caller.sub != OPERATOR:
        raise forbidden("A super admin may not know a school's passwords. Leave it out to invite.")
    adding = await Adding.of(call.runtime, body.admin)

    async def create(work: Work) -> Institution:
        return await _found(work, body.name, adding)

    return FoundedInstitution(**dict(await call.once(body, create)), invitation=adding.invitation)


@routes.get("/v1/institutions", SUPER_ADMIN)
async def list_institutions(call: Call, window: Paging) -> Page[Institution]:
    async with call.work() as work:
        return window.page(await store.institutions(work, window))


@routes.post("/v1/institutions/{institution}/invitation", SUPER_ADMIN, status=201)
async def invite_first_admin_again(institution: UUID, call: Call) -> Invitation:
    """Only while the school holds no one but that admin, who has not yet chosen a password."""
    async with call.work() as platform, platform.within(institution) as work:
        members = await people.everyone(work)
        admin = found(next((p for p in members if p.role is Role.ADMIN), None), "institution")
        if len(members) > 1 or await has_password(work, admin.id):
            raise Problem(409, "school-in-use", "The school is in use. Its own admins invite now.")
        return await invite(work, admin)


@routes.post("/v1/super-admins", SUPER_ADMIN, status=201)
async def add_super_admin(body: Newcomer, call: CreatingCall) -> AddedPerson:
    adding = await Adding.of(call.runtime, body)

    async def create(work: Work) -> Person:
        return await adding.add(work, Role.SUPER_ADMIN)

    return AddedPerson(**dict(await call.once(body, create)), invitation=adding.invitation)


@routes.get("/v1/super-admins", SUPER_ADMIN)
async def list_super_admins(call: Call) -> list[Person]:
    async with call.work() as work:
        return await people.everyone(work)


@routes.delete("/v1/super-admins/{person}", SUPER_ADMIN, status=204)
async def deactivate_super_admin(person: UUID, call: Call) -> None:
    async with call.work() as work:
        await people.lock_people(work)
        before = found(await people.person(work, person), "super admin")
        await people.save(work, [(before, before.changed(active=False))])


async def _found(platform: Work, name: str, admin: Adding) -> Institution:
    async with platform.within(uuid4()) as work:
        institution = await store.add_institution(work, name)
        await admin.add(work, Role.ADMIN)
    platform.publish(ActionAudited(action="institution.founded", target=institution.id))
    return institution


@routes.get("/internal/institution/name", services("insights"))
async def get_institution_name(call: Call) -> str:
    async with call.work() as work:
        return await institution_name(work)

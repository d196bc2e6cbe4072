from typing import Literal
from uuid import UUID, uuid4

from pydantic import Field, SecretStr

from journey_accounts import credentials
from journey_accounts.joining import access, store
from journey_accounts.joining.access import IN_ANOTHER_SCHOOL, AccessState
from journey_accounts.joining.invitations import (
    Invitation,
    MailCode,
    Purpose,
    has_mail,
    invite,
    outcome_of,
    require_mail,
)
from journey_accounts.joining.store import Code, RegistrationDomain
from journey_accounts.people import store as people
from journey_accounts.people.person import Password, Person
from journey_accounts.rules import ADMIN, ANY_PERSON, OPERATOR
from journey_accounts.signing_in import throttle
from journey_accounts.signing_in.sessions import Session, check_password, open_session
from journey_accounts.signing_in.store import Holder, set_password
from journey_contracts.base import PLATFORM, Model, Name
from journey_contracts.common_events import ActionAudited
from journey_contracts.email_addresses import DOMAIN, Email
from journey_contracts.roles import Role
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import (
    ANYONE,
    UNSET,
    ConditionalContext,
    Context,
    RequestContext,
    Routes,
    etag_of,
)

routes = Routes("joining")


class Address(Model):
    email: Email


class ChosenPassword(Model):
    code: SecretStr = Field(max_length=255)
    """From an invitation, a registration or a reset."""
    password: Password
    name: Name | None = None
    """Needed only by someone who is registering."""


class PasswordChange(Model):
    current: SecretStr = Field(max_length=1024)
    password: Password


class Registering(Model):
    role: Literal[Role.FACULTY, Role.ADVISOR, Role.STUDENT] = Role.STUDENT
    """It comes with no courses and no advisees."""


class OpenDomain(RegistrationDomain):
    etag: str
    """Of all the school's open domains."""


class Inviting(Model):
    by_hand: bool = False
    """Gives its code, and mails nothing."""


class AccessCounts(Model):
    people: dict[AccessState, int]
    sends_mail: bool
    """Whether this installation has a mail server."""


class Uninvited(Model):
    access: Literal[AccessState.NOT_INVITED, AccessState.LAPSED, AccessState.FAILED]


class Invited(Model):
    people: int


@routes.post("/v1/people/{person}/invitation", ADMIN, status=201)
async def invite_person(person: UUID, ctx: Context, body: Inviting | None = None) -> Invitation:
    """Earlier codes end. It also serves someone who has lost their password."""
    async with ctx.work() as work:
        await people.lock_people(work)
        invited = found(await people.person(work, person), "person")
        if not invited.active:
            raise Problem(409, "deactivated", "This person is deactivated. Reactivate them first.")
        if await access.signs_in_elsewhere(work, [invited.email]):
            raise Problem(409, "email-taken", IN_ANOTHER_SCHOOL)
        invitation = await invite(work, invited, by_hand=bool(body and body.by_hand))
    return await outcome_of(ctx, invited, invitation)


@routes.get("/v1/invitations", ADMIN)
async def count_people_by_access(ctx: Context) -> AccessCounts:
    """How many have signed in, are invited, and so on."""
    async with ctx.work() as work:
        people_by_state = await access.count_by_state(work)
    return AccessCounts(people=people_by_state, sends_mail=has_mail(ctx.runtime))


@routes.post("/v1/invitations", ADMIN)
async def invite_all(body: Uninvited, ctx: Context) -> Invited:
    """Mails everyone who was never invited, or everyone whose invitation has lapsed or failed."""
    require_mail(ctx.runtime)
    async with ctx.work() as work:
        await people.lock_people(work)
        everyone = await people.everyone(work)
        states = await access.access_of(work, [person.id for person in everyone])
        invitations = [
            await invite(work, person)
            for person in everyone
            if states[person.id].state == body.access
        ]
    return Invited(people=sum(invitation.mailed for invitation in invitations))


@routes.post("/v1/registrations", ANYONE, status=202, json=False)
async def register(body: Address, ctx: Context) -> None:
    """Mails a code, if a school has opened the address's domain. The reply does not tell."""
    await _mail(ctx, Purpose.REGISTRATION, body.email)


@routes.post("/v1/password-resets", ANYONE, status=202, json=False)
async def ask_for_reset(body: Address, ctx: Context) -> None:
    """Mails a code, if the address has a password. The reply does not tell."""
    await _mail(ctx, Purpose.RESET, body.email)


@routes.post("/v1/passwords", ANYONE)
async def choose_password(body: ChosenPassword, ctx: Context) -> Session:
    """Uses up the code, ends the person's other sign-ins, and signs them in."""
    secret = body.code.get_secret_value().strip()
    async with ctx.runtime.database.connection() as db:
        code = _or_refuse(await store.valid_code(db, secret))
    hashed = await credentials.hash_password(ctx.runtime, body.password.get_secret_value())
    person_id = code.person or uuid4()
    async with ctx.runtime.work(code.institution, str(person_id)) as work:
        await people.lock_people(work)
        # Again under the lock, as it may have been used meanwhile.
        _or_refuse(await store.valid_code(work.db, secret))
        person = await people.with_email(work, code.email) or await _registered(
            work, code, person_id, body.name
        )
        await store.use_up_codes(work, code.email)
        await _set(work, person, hashed, "with an invitation or a mailed link")
    await throttle.forgive(ctx, person.email)
    return await open_session(ctx.runtime, Holder(institution=code.institution, person=person.id))


@routes.put("/v1/me/password", ANY_PERSON)
async def change_password(body: PasswordChange, ctx: Context) -> Session:
    """Ends your other sign-ins."""
    if ctx.caller.sub == OPERATOR:
        raise Problem(409, "no-password", "The operator has a secret in the settings instead.")
    async with ctx.work() as work:
        person = found(await people.person(work, UUID(ctx.caller.sub)), "person")
    await check_password(ctx, person.email, body.current)
    hashed = await credentials.hash_password(ctx.runtime, body.password.get_secret_value())
    async with ctx.work() as work:
        await people.lock_people(work)
        await _set(work, person, hashed, "changed while signed in")
    return await open_session(ctx.runtime, Holder(institution=work.institution, person=person.id))


@routes.get("/v1/registration-domains", ADMIN)
async def list_registration_domains(ctx: Context) -> list[OpenDomain]:
    async with ctx.work() as work:
        domains = await store.domains(work)
    return [OpenDomain(**dict(domain), etag=etag_of(domains)) for domain in domains]


@routes.put("/v1/registration-domains/{domain}", ADMIN)
async def open_registration(domain: Name, body: Registering, ctx: ConditionalContext) -> OpenDomain:
    """Lets anyone who proves an address there join. It is your own domain, or one below it."""
    domain = domain.lower().removeprefix("@")
    async with ctx.work() as work:
        await work.lock("domains")
        before = await store.domains(work)
        ctx.require_unchanged(etag_of(before) if before else UNSET)
        admin = found(await people.person(work, UUID(ctx.caller.sub)), "person")
        own = admin.email.rpartition("@")[2]
        if not (DOMAIN.fullmatch(domain) and f".{domain}".endswith(f".{own}")):
            raise Problem(409, "not-your-domain", f"You can open {own}, or a domain below it.")
        opened = await store.open_domain(work, domain, body.role)
        if opened is None:
            raise Problem(409, "domain-taken", "Another school has that domain. Ask the operator.")
        _audit(work, "registration.opened", f"{domain}, as {body.role}")
        return OpenDomain(**dict(opened), etag=etag_of(await store.domains(work)))


@routes.delete("/v1/registration-domains/{domain}", ADMIN, status=204)
async def close_registration(domain: Name, ctx: Context) -> None:
    async with ctx.work() as work:
        await work.lock("domains")
        if not await store.close_domain(work, domain.lower()):
            raise not_found("domain")
        _audit(work, "registration.closed", domain.lower())


async def _mail(ctx: RequestContext, purpose: Purpose, email: str) -> None:
    require_mail(ctx.runtime)
    await throttle.count_mail(ctx, email)
    async with ctx.runtime.work(PLATFORM) as work:
        work.queue(MailCode(purpose=purpose, email=email))


def _or_refuse(code: Code | None) -> Code:
    if code is None:
        raise Problem(410, "code-spent", "The code is wrong, used or too old. Ask for a new one.")
    return code


async def _registered(work: Work, code: Code, person_id: UUID, name: str | None) -> Person:
    domain = await store.domain_of(work.db, code.email)
    if domain is None or domain.institution != work.institution:
        raise Problem(410, "code-spent", "The school has closed registration. Ask its admin.")
    if name is None:
        raise Problem(422, "name-needed", "You are new here, so give your name too.")
    person = Person(id=person_id, name=name, email=code.email, **dict(domain))
    await people.save(work, [(None, person)])
    return person


async def _set(work: Work, person: Person, hashed: str, how: str) -> None:
    await set_password(work, person, hashed)
    await access.forget_invitation(work, person.id)
    work.publish(ActionAudited(action="password.set", target=person.id, detail=how))


def _audit(work: Work, action: str, detail: str) -> None:
    work.publish(ActionAudited(action=action, target=work.institution, detail=detail))

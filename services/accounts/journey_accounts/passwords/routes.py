from uuid import UUID, uuid4

from journey_accounts.deps import Deps
from journey_accounts.invitations import store as invitations
from journey_accounts.invitations.invite import require_mail
from journey_accounts.invitations.jobs import MailCode, Purpose
from journey_accounts.passwords import schemas, store
from journey_accounts.passwords.store import Code
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_accounts.rules import ADMIN, ANY_PERSON, OPERATOR
from journey_accounts.sign_in import throttle
from journey_accounts.sign_in.schemas import Session
from journey_accounts.sign_in.sessions import check_password, open_session
from journey_accounts.sign_in.store import Holder, set_password
from journey_contracts.base import PLATFORM, Name
from journey_contracts.email_addresses import DOMAIN
from journey_contracts.people import Person
from journey_runtime import Problem, Work, not_found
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


@routes.post("/v1/registrations", ANYONE, status=202, json=False)
async def register(body: schemas.Address, ctx: Context[Deps]) -> None:
    """Mails a code, if a school has opened the address's domain. The reply does not tell."""
    await _queue_mail(ctx, Purpose.REGISTRATION, body.email)


@routes.post("/v1/password-resets", ANYONE, status=202, json=False)
async def ask_for_reset(body: schemas.Address, ctx: Context[Deps]) -> None:
    """Mails a code, if the address has a password. The reply does not tell."""
    await _queue_mail(ctx, Purpose.RESET, body.email)


@routes.post("/v1/passwords", ANYONE)
async def choose_password(body: schemas.ChosenPassword, ctx: Context[Deps]) -> Session:
    """Uses up the code, ends the person's other sign-ins, and signs them in."""
    secret = body.code.get_secret_value().strip()
    async with ctx.runtime.database.connection() as db:
        code = await store.require_code(db, secret)
    hashed = await ctx.deps.passwords.hash(body.password)
    person_id = code.person or uuid4()
    async with ctx.runtime.work(code.institution, str(person_id)) as work:
        await people.lock_people(work)
        # Again under the lock, as it may have been used meanwhile.
        await store.require_code(work.db, secret)
        known = await people.with_email(work, code.email)
        person = known or await _register_person(work, code, person_id, body.name)
        await store.use_up_codes(work, code.email)
        await _save_password(work, person, hashed, "with an invitation or a mailed link")
    await throttle.forgive(ctx, person.email)
    return await open_session(ctx.runtime, Holder(institution=code.institution, person=person.id))


@routes.put("/v1/me/password", ANY_PERSON)
async def change_password(body: schemas.PasswordChange, ctx: Context[Deps]) -> Session:
    """Ends your other sign-ins."""
    if ctx.caller.sub == OPERATOR:
        raise Problem(409, "no-password", "The operator has a secret in the settings instead.")
    async with ctx.work() as work:
        person = await people.require_person(work, UUID(ctx.caller.sub))
    await check_password(ctx, person.email, body.current)
    hashed = await ctx.deps.passwords.hash(body.password)
    async with ctx.work() as work:
        await people.lock_people(work)
        await _save_password(work, person, hashed, "changed while signed in")
    return await open_session(ctx.runtime, Holder(institution=work.institution, person=person.id))


@routes.get("/v1/registration-domains", ADMIN)
async def list_registration_domains(ctx: Context) -> list[schemas.OpenDomain]:
    async with ctx.work() as work:
        domains = await store.domains(work)
    return [schemas.OpenDomain(**dict(domain), etag=etag_of(domains)) for domain in domains]


@routes.put("/v1/registration-domains/{domain}", ADMIN)
async def open_registration(
    domain: Name, body: schemas.Registering, ctx: ConditionalContext
) -> schemas.OpenDomain:
    """Lets anyone who proves an address there join. It is your own domain, or one below it."""
    domain = domain.lower().removeprefix("@")
    async with ctx.work() as work:
        await work.lock("domains")
        before = await store.domains(work)
        ctx.require_unchanged(etag_of(before) if before else UNSET)
        admin = await people.require_person(work, UUID(ctx.caller.sub))
        admins_domain = admin.email.rpartition("@")[2]
        if not (DOMAIN.fullmatch(domain) and f".{domain}".endswith(f".{admins_domain}")):
            detail = f"You can open {admins_domain}, or a domain below it."
            raise Problem(409, "not-your-domain", detail)
        opened = await store.open_domain(work, domain, body.role)
        if opened is None:
            raise Problem(409, "domain-taken", "Another school has that domain. Ask the operator.")
        work.audit("registration.opened", work.institution, detail=f"{domain}, as {body.role}")
        return schemas.OpenDomain(**dict(opened), etag=etag_of(await store.domains(work)))


@routes.delete("/v1/registration-domains/{domain}", ADMIN, status=204)
async def close_registration(domain: Name, ctx: Context) -> None:
    async with ctx.work() as work:
        await work.lock("domains")
        if not await store.close_domain(work, domain.lower()):
            raise not_found("domain")
        work.audit("registration.closed", work.institution, detail=domain.lower())


async def _queue_mail(ctx: RequestContext[Deps], purpose: Purpose, email: str) -> None:
    require_mail(ctx.deps)
    await throttle.count_mail(ctx, email)
    async with ctx.runtime.work(PLATFORM) as work:
        work.queue(MailCode(purpose=purpose, email=email))


async def _register_person(work: Work, code: Code, person_id: UUID, name: str | None) -> Person:
    domain = await store.domain_of(work.db, code.email)
    if domain is None or domain.institution != work.institution:
        raise Problem(410, "code-spent", "The school has closed registration. Ask its admin.")
    if name is None:
        raise Problem(422, "name-needed", "You are new here, so give your name too.")
    person = Person(id=person_id, name=name, email=code.email, **dict(domain))
    await save_people(work, [(None, person)])
    return person


async def _save_password(work: Work, person: Person, hashed: str, how: str) -> None:
    await set_password(work, person, hashed)
    await invitations.forget_invitation(work, person.id)
    work.audit("password.set", person.id, detail=how)

import secrets
from uuid import UUID, uuid4

from cryptography.fernet import InvalidToken

from journey_accounts.deps import Deps
from journey_accounts.oidc import schemas, store
from journey_accounts.oidc.provider import OidcIdentity, OidcProvider
from journey_accounts.oidc.store import StoredProvider
from journey_accounts.passwords.store import domain_of
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_accounts.rules import ADMIN
from journey_accounts.sign_in import throttle
from journey_accounts.sign_in.schemas import Session
from journey_accounts.sign_in.sessions import open_session
from journey_accounts.sign_in.store import Holder
from journey_contracts.base import storable
from journey_contracts.email_addresses import is_email
from journey_contracts.people import Person
from journey_runtime import Problem, Work, forbidden, found
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import ANYONE, UNSET, ConditionalContext, Context, Routes

routes = Routes("sign-in")
_PROVIDER = "sign-in provider"


@routes.put("/v1/sign-in-provider", ADMIN)
async def set_sign_in_provider(
    body: schemas.NewIdentityProvider, ctx: ConditionalContext[Deps]
) -> schemas.IdentityProvider:
    """The school's OpenID Connect provider. It is tried before it is saved."""
    secret = body.client_secret.get_secret_value().encode(errors="replace")
    sealed = ctx.deps.signer.seal.encrypt(secret).decode()
    stored = StoredProvider(**dict(body), sealed_secret=sealed)
    await _provider(ctx.deps, stored).discover()
    async with ctx.work() as work:
        before = await store.locked_provider(work)
        ctx.require_unchanged(before.etag if before else UNSET)
        await store.set_provider(work, stored)
        work.audit("provider.set", work.institution, detail=body.issuer)
    return schemas.IdentityProvider(**dict(stored))


@routes.get("/v1/sign-in-provider", ADMIN)
async def get_sign_in_provider(ctx: Context) -> schemas.IdentityProvider:
    async with ctx.work() as work:
        return schemas.IdentityProvider(**dict(found(await store.provider(work), _PROVIDER)))


@routes.delete("/v1/sign-in-provider", ADMIN, status=204)
async def remove_sign_in_provider(ctx: Context) -> None:
    async with ctx.work() as work:
        found(await store.locked_provider(work), _PROVIDER)
        await store.set_provider(work, None)
        work.audit("provider.removed", work.institution)


@routes.delete("/v1/people/{person}/provider-account", ADMIN, status=204)
async def forget_provider_account(person: UUID, ctx: Context) -> None:
    """For someone whose account at the provider was made anew. Their address matches them again."""
    async with ctx.work() as work:
        await people.require_person(work, person)
        await store.unbind(work, person)
        work.audit("provider_account.forgotten", person)


@routes.post("/v1/tokens/oidc/begin", ANYONE)
async def begin_provider_sign_in(body: schemas.NewVisit, ctx: Context[Deps]) -> schemas.BegunVisit:
    """The person then has ten minutes."""
    await throttle.count_request(ctx)
    state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
    async with ctx.runtime.work(body.institution) as work:
        stored = found(await store.provider(work), _PROVIDER)
        if body.redirect_uri not in stored.redirect_uris:
            raise Problem(422, "unknown-redirect", "The school has not allowed that redirect URI.")
        await store.begin_visit(work, state, verifier, nonce, body.redirect_uri)
    provider = _provider(ctx.deps, stored)
    url = await provider.authorization_url(body.redirect_uri, state, nonce, verifier)
    return schemas.BegunVisit(authorization_url=url, verifier=verifier)


@routes.post("/v1/tokens/oidc", ANYONE)
async def sign_in_through_provider(body: schemas.EndedVisit, ctx: Context[Deps]) -> Session:
    async with ctx.runtime.database.connection() as db:
        visit = await store.end_visit(db, body.state, body.verifier)
    if visit is None:
        raise unauthorized("This sign-in is unknown, used or too old. Begin again.")
    async with ctx.runtime.work(visit.institution) as work:
        stored = found(await store.provider(work), _PROVIDER)
    provider = _provider(ctx.deps, stored)
    identity = await provider.identify(body.code, visit.redirect_uri, visit.nonce, body.verifier)
    async with ctx.runtime.work(visit.institution) as work:
        await people.lock_people(work)
        known = await store.person_of(work, stored.issuer, identity.sub)
        person = known or await _match_by_address(work, stored, identity)
    await throttle.forgive_request(ctx)
    return await open_session(ctx.runtime, Holder(institution=visit.institution, person=person))


def _provider(deps: Deps, stored: StoredProvider) -> OidcProvider:
    try:
        secret = deps.signer.seal.decrypt(stored.sealed_secret).decode()
    except InvalidToken:
        detail = "The signing seed has changed, so an admin must set the sign-in provider again."
        raise Problem(409, "provider-unusable", detail) from None
    return OidcProvider(stored.issuer, stored.client_id, secret, deps.settings.private_issuers)


async def _match_by_address(work: Work, provider: StoredProvider, identity: OidcIdentity) -> UUID:
    """Only the first time. After that the provider's own id counts, as addresses are reused."""
    email = (identity.email or "").lower()
    verified = identity.email_verified
    if not is_email(email) or not (provider.trust_its_mail if verified is None else verified):
        raise forbidden("The provider gives no proved e-mail address for you. Ask your admin.")
    person = await people.with_email(work, email)
    if person is None:
        domain = await domain_of(work.db, email)
        if domain is None or domain.institution != work.institution:
            raise forbidden(f"The school has no account for {email}. Ask its admin to add you.")
        name = storable(identity.name or "").strip()[:255] or email
        person = Person(id=uuid4(), name=name, email=email, **dict(domain))
        await save_people(work, [(None, person)])
    if not await store.bind(work, provider.issuer, identity.sub, person.id):
        raise forbidden(f"{email} belongs to another account at the provider. Ask your admin.")
    work.audit("provider_account.matched", person.id)
    return person.id

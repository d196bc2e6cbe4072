import hmac
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from pydantic import Field, SecretStr

from journey_accounts import credentials
from journey_accounts.people import store as people
from journey_accounts.settings import AccountsSettings
from journey_accounts.signing_in import store
from journey_accounts.signing_in.signing import open_signer
from journey_contracts.base import PLATFORM, Model, Name
from journey_contracts.roles import Role
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ANYONE
from journey_runtime.http.tokens import JWKS_PATH, Caller, unauthorized
from journey_runtime.runtime import Runtime

routes = Routes("sign-in")

OPERATOR = "operator"


class SignIn(Model):
    email: Name
    password: SecretStr = Field(max_length=1024)


class Refresh(Model):
    refresh_token: SecretStr


class OperatorSignIn(Model):
    secret: SecretStr


class ServiceSignIn(Model):
    service: Name
    secret: SecretStr
    institution: UUID


class Token(Model):
    access_token: str
    token_type: Literal["Bearer"] = "Bearer"
    expires_in: int


class Session(Token):
    refresh_token: str


@routes.post("/v1/tokens", ANYONE)
async def sign_in(body: SignIn, call: Call) -> Session:
    """The token carries the person's role and courses. Refresh it to see a change in them."""
    runtime = call.runtime
    async with runtime.database.connection() as db:
        holder = await store.password_of(db, body.email)
    password = body.password.get_secret_value()
    matches = await credentials.password_matches(password, holder.hash if holder else None)
    if holder is None or not matches:
        raise unauthorized("The e-mail address or the password is wrong.")
    refresh_token = credentials.new_secret("jrt")
    life = timedelta(days=runtime.settings_as(AccountsSettings).refresh_days)
    async with runtime.work(holder.institution) as work:
        await store.add_refresh_token(work, holder.person, credentials.digest(refresh_token), life)
    token = await _token_for_person(runtime, holder)
    return Session(**token.model_dump(), refresh_token=refresh_token)


@routes.post("/v1/tokens/refresh", ANYONE)
async def refresh_token(body: Refresh, call: Call) -> Token:
    digest = credentials.digest(body.refresh_token.get_secret_value())
    async with call.runtime.database.connection() as db:
        holder = await store.holder_of_refresh_token(db, digest)
    if holder is None:
        raise unauthorized("The refresh token is unknown or has expired. Sign in again.")
    return await _token_for_person(call.runtime, holder)


@routes.post("/v1/tokens/operator", ANYONE)
async def sign_in_as_operator(body: OperatorSignIn, call: Call) -> Token:
    """Trades the installation's operator secret for a super admin's token."""
    _check_secret(call.runtime, OPERATOR, body.secret)
    return _token(call.runtime, Caller(sub=OPERATOR, institution=PLATFORM, role=Role.SUPER_ADMIN))


@routes.post("/internal/tokens", ANYONE, public=False)
async def sign_in_as_service(body: ServiceSignIn, call: Call) -> Token:
    _check_secret(call.runtime, body.service, body.secret)
    caller = Caller(sub=f"service:{body.service}", institution=body.institution, role=Role.SERVICE)
    return _token(call.runtime, caller)


@routes.get(JWKS_PATH, ANYONE)
async def list_public_keys(call: Call) -> dict[str, Any]:
    """The keys that tokens can be checked with."""
    return call.runtime.use(open_signer).public_keys()


def _check_secret(runtime: Runtime, name: str, secret: SecretStr) -> None:
    expected = runtime.settings_as(AccountsSettings).secret_digests.get(name, "")
    given = credentials.digest(secret.get_secret_value())
    if not hmac.compare_digest(given.encode(), expected.encode()):
        raise unauthorized("The secret is wrong.")


async def _token_for_person(runtime: Runtime, holder: store.Holder) -> Token:
    async with runtime.work(holder.institution) as work:
        person = await people.person(work, holder.person)
    assert person is not None
    caller = Caller(
        sub=str(person.id), institution=person.institution, role=person.role, courses=person.courses
    )
    return _token(runtime, caller)


def _token(runtime: Runtime, caller: Caller) -> Token:
    signer = runtime.use(open_signer)
    return Token(access_token=signer.sign(caller), expires_in=signer.lifetime)

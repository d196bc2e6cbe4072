import hmac
from typing import Any
from uuid import UUID

from pydantic import Field, SecretStr

from journey_accounts import credentials
from journey_accounts.rules import OPERATOR
from journey_accounts.settings import AccountsSettings
from journey_accounts.signing_in import store
from journey_accounts.signing_in.sessions import (
    Session,
    Token,
    check_password,
    open_session,
    token_for,
    token_of_person,
)
from journey_accounts.signing_in.signing import open_signer
from journey_contracts.base import PLATFORM, Model, Name
from journey_contracts.roles import Role
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ANYONE
from journey_runtime.http.tokens import JWKS_PATH, Caller, unauthorized
from journey_runtime.runtime import Runtime

routes = Routes("sign-in")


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


@routes.post("/v1/tokens", ANYONE)
async def sign_in(body: SignIn, call: Call) -> Session:
    """The token carries the person's role and courses. Refresh it to use a right that was added.

    When a right is withdrawn the token ends early, and every route answers 401: refresh it then.
    """
    holder = await check_password(call, body.email, body.password)
    return await open_session(call.runtime, holder)


@routes.post("/v1/tokens/refresh", ANYONE)
async def refresh_token(body: Refresh, call: Call) -> Token:
    digest = credentials.digest(body.refresh_token.get_secret_value())
    async with call.runtime.database.connection() as db:
        holder = await store.holder_of_refresh_token(db, digest)
    if holder is None:
        raise unauthorized("The refresh token is unknown or has expired. Sign in again.")
    async with call.runtime.work(holder.institution) as work:
        return await token_of_person(work, holder, digest)


@routes.post("/v1/tokens/revocation", ANYONE, status=204)
async def sign_out(body: Refresh, call: Call) -> None:
    """Ends the refresh token, and every token that was made from it."""
    digest = credentials.digest(body.refresh_token.get_secret_value())
    async with call.runtime.database.connection() as db:
        await store.drop_refresh_token(db, digest)


@routes.post("/v1/tokens/operator", ANYONE)
async def sign_in_as_operator(body: OperatorSignIn, call: Call) -> Token:
    """Trades the installation's operator secret for a super admin's token."""
    _check_secret(call.runtime, OPERATOR, body.secret)
    return token_for(
        call.runtime, Caller(sub=OPERATOR, institution=PLATFORM, role=Role.SUPER_ADMIN)
    )


@routes.post("/internal/tokens", ANYONE, public=False)
async def sign_in_as_service(body: ServiceSignIn, call: Call) -> Token:
    _check_secret(call.runtime, body.service, body.secret)
    caller = Caller(sub=f"service:{body.service}", institution=body.institution, role=Role.SERVICE)
    return token_for(call.runtime, caller)


@routes.get(JWKS_PATH, ANYONE)
async def list_public_keys(call: Call) -> dict[str, Any]:
    """The keys that tokens can be checked with."""
    return call.runtime.use(open_signer).public_keys()


def _check_secret(runtime: Runtime, name: str, secret: SecretStr) -> None:
    expected = runtime.settings_as(AccountsSettings).secret_digests.get(name, "")
    given = credentials.digest(secret.get_secret_value())
    if not hmac.compare_digest(given.encode(), expected.encode()):
        raise unauthorized("The secret is wrong.")

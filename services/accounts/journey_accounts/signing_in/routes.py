import hmac
from typing import Any

from pydantic import Field, SecretStr

from journey_accounts import credentials
from journey_accounts.rules import OPERATOR
from journey_accounts.signing_in import store
from journey_accounts.signing_in.sessions import (
    Session,
    Token,
    check_password,
    open_session,
    token_for,
    token_of_person,
)
from journey_contracts.base import PLATFORM, Model, Name
from journey_contracts.roles import Role
from journey_runtime import Runtime
from journey_runtime.auth.certificates import CERTIFICATES_PATH, Certificate, PublicKey
from journey_runtime.auth.tokens import JWKS_PATH, Caller, unauthorized
from journey_runtime.http import ANYONE, Context, Routes

routes = Routes("sign-in")


class SignIn(Model):
    email: Name
    password: SecretStr = Field(max_length=1024)


class Refresh(Model):
    refresh_token: SecretStr


class OperatorSignIn(Model):
    secret: SecretStr


class CertificateRequest(Model):
    service: Name
    secret: SecretStr
    public_key: PublicKey


@routes.post("/v1/tokens", ANYONE)
async def sign_in(body: SignIn, ctx: Context) -> Session:
    """The token carries the person's role and courses. Refresh it to use a right that was added.

    When a right is withdrawn the token ends early, and every route answers 401: refresh it then.
    """
    holder = await check_password(ctx, body.email, body.password)
    return await open_session(ctx.runtime, holder)


@routes.post("/v1/tokens/refresh", ANYONE)
async def refresh_token(body: Refresh, ctx: Context) -> Token:
    digest = credentials.digest(body.refresh_token.get_secret_value())
    async with ctx.runtime.database.connection() as db:
        holder = await store.holder_of_refresh_token(db, digest)
    if holder is None:
        raise unauthorized("The refresh token is unknown or has expired. Sign in again.")
    async with ctx.runtime.work(holder.institution) as work:
        return await token_of_person(work, holder, digest)


@routes.post("/v1/tokens/revocation", ANYONE, status=204)
async def sign_out(body: Refresh, ctx: Context) -> None:
    """Ends the refresh token, and every token that was made from it."""
    digest = credentials.digest(body.refresh_token.get_secret_value())
    async with ctx.runtime.database.connection() as db:
        await store.drop_refresh_token(db, digest)


@routes.post("/v1/tokens/operator", ANYONE)
async def sign_in_as_operator(body: OperatorSignIn, ctx: Context) -> Token:
    """Trades the installation's operator secret for a super admin's token."""
    _check_secret(ctx.runtime, OPERATOR, body.secret)
    return token_for(ctx.runtime, Caller(sub=OPERATOR, institution=PLATFORM, role=Role.SUPER_ADMIN))


@routes.post(CERTIFICATES_PATH, ANYONE, public=False)
async def certify_service(body: CertificateRequest, ctx: Context) -> Certificate:
    _check_secret(ctx.runtime, body.service, body.secret)
    return ctx.deps.signer.certify(body.service, body.public_key)


@routes.get(JWKS_PATH, ANYONE)
async def list_public_keys(ctx: Context) -> dict[str, Any]:
    """The keys that tokens can be checked with."""
    return ctx.deps.signer.public_keys()


def _check_secret(runtime: Runtime, name: str, secret: SecretStr) -> None:
    expected = runtime.deps.settings.secret_digests.get(name, "")
    given = credentials.digest(secret.get_secret_value())
    if not hmac.compare_digest(given.encode(), expected.encode()):
        raise unauthorized("The secret is wrong.")

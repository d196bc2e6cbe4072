import asyncio
import hmac
from typing import Annotated, Any

from fastapi import Query
from pydantic import AwareDatetime, SecretStr

from journey_accounts import credentials
from journey_accounts.deps import Deps
from journey_accounts.rules import OPERATOR
from journey_accounts.sign_in import schemas, store
from journey_accounts.sign_in.revocations import NEVER
from journey_accounts.sign_in.sessions import check_password, open_session, trade_for_token
from journey_contracts.base import PLATFORM
from journey_contracts.roles import Revocations, Role
from journey_runtime.auth.certificates import CERTIFICATES_PATH, Certificate
from journey_runtime.auth.revocations import LONGEST_WAIT_SECONDS, REVOCATIONS_PATH
from journey_runtime.auth.tokens import JWKS_PATH, Caller, unauthorized
from journey_runtime.http import ANYONE, Context, Routes

routes = Routes("sign-in")


@routes.post("/v1/tokens", ANYONE)
async def sign_in(body: schemas.SignIn, ctx: Context[Deps]) -> schemas.Session:
    """The token carries the person's role and courses. Refresh it to use a right that was added.

    When a right is withdrawn the token ends early, and every route answers 401: refresh it then.
    """
    holder = await check_password(ctx, body.email, body.password)
    return await open_session(ctx.runtime, holder)


@routes.post("/v1/tokens/refresh", ANYONE)
async def refresh_token(body: schemas.Refresh, ctx: Context[Deps]) -> schemas.Token:
    refusal = "The refresh token is unknown or has expired. Sign in again."
    return await trade_for_token(ctx.runtime, "refresh_tokens", body.refresh_token, refusal)


@routes.post("/v1/tokens/revocation", ANYONE, status=204)
async def sign_out(body: schemas.Refresh, ctx: Context[Deps]) -> None:
    """Ends the refresh token, and every token that was made from it."""
    digest = credentials.digest(body.refresh_token.get_secret_value())
    async with ctx.runtime.database.connection() as db:
        await store.drop_refresh_token(db, digest)


@routes.post("/v1/tokens/operator", ANYONE)
async def sign_in_as_operator(body: schemas.OperatorSignIn, ctx: Context[Deps]) -> schemas.Token:
    """Trades the installation's operator secret for a super admin's token."""
    _check_secret(ctx.deps, OPERATOR, body.secret)
    return ctx.deps.signer.issue(Caller(sub=OPERATOR, institution=PLATFORM, role=Role.SUPER_ADMIN))


@routes.post(CERTIFICATES_PATH, ANYONE, public=False)
async def certify_service(body: schemas.CertificateRequest, ctx: Context[Deps]) -> Certificate:
    _check_secret(ctx.deps, body.service, body.secret)
    return ctx.deps.signer.certify(body.service, body.public_key)


@routes.get(JWKS_PATH, ANYONE)
async def list_public_keys(ctx: Context[Deps]) -> dict[str, Any]:
    """The keys that tokens can be checked with."""
    return ctx.deps.signer.public_keys()


@routes.get(REVOCATIONS_PATH, ANYONE, public=False)
async def list_revocations(
    ctx: Context[Deps],
    after: AwareDatetime = NEVER,
    wait: Annotated[int, Query(ge=0, le=LONGEST_WAIT_SECONDS)] = 0,
) -> Revocations:
    """Like the public keys it takes no token, as a stamp tells nothing to whoever lacks it."""
    feed = ctx.deps.revocation_feed
    if wait and feed.newest <= after:
        waits = [asyncio.create_task(event.wait()) for event in (feed.moved, ctx.runtime.stopping)]
        await asyncio.wait(waits, timeout=wait, return_when=asyncio.FIRST_COMPLETED)
        for task in waits:
            task.cancel()
        if feed.newest <= after:
            return Revocations()
    async with ctx.runtime.database.connection() as db:
        return await store.revocations_after(db, after)


def _check_secret(deps: Deps, name: str, secret: SecretStr) -> None:
    expected = deps.settings.secret_digests.get(name, "")
    given = credentials.digest(secret.get_secret_value())
    if not hmac.compare_digest(given.encode(), expected.encode()):
        raise unauthorized("The secret is wrong.")

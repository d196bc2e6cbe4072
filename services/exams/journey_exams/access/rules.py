"""The rules of the routes that an open sitting needs.

While accounts is down no token can be refreshed. So these routes then go on taking the token that
a student held during their sitting, unless it was revoked. A client has nothing new to learn.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import UUID

from fastapi import Request
from joserfc.errors import JoseError

from journey_contracts.roles import Role
from journey_exams.access import store
from journey_runtime import Runtime, Unavailable, not_found
from journey_runtime.auth.certificates import LEEWAY_SECONDS
from journey_runtime.auth.revocations import KEPT_FOR
from journey_runtime.auth.tokens import (
    Caller,
    TokenChecker,
    TokenLapsed,
    read_token,
    unauthorized,
    unchecked_claims,
)
from journey_runtime.http import MEMBER, STUDENT

# So that the student can still see that it was handed in.
_AFTER_THE_END = timedelta(hours=1)


async def _identify(request: Request, token: str) -> Caller:
    tokens: TokenChecker = request.app.state.runtime.tokens
    if not tokens.accounts_is_down:
        try:
            return await tokens.caller(token)
        except TokenLapsed:
            if await tokens.accounts_answers():
                raise
        except Unavailable:
            pass
    return await _identify_without_accounts(request, token)


async def _identify_without_accounts(request: Request, token: str) -> Caller:
    runtime: Runtime = request.app.state.runtime
    async with runtime.database.connection() as db:
        keys = await store.signing_keys(db)
    caller = None
    if keys is not None:
        # A revocation is forgotten after that long.
        with suppress(JoseError, ValueError, TypeError):
            caller = read_token(token, keys, leeway=int(KEPT_FOR.total_seconds()))
    if caller is None:
        # It is bad, or signed with a key that is newer than our copy. The usual check knows which.
        checked: Caller = await request.app.state.runtime.tokens.caller(token)
        return checked
    good_until = datetime.fromtimestamp(unchecked_claims(token)["exp"] + LEEWAY_SECONDS, UTC)
    request.state.has_lapsed = good_until < datetime.now(UTC)
    async with runtime.work(caller.institution) as work:
        if await store.is_revoked(work, caller.stamp):
            raise unauthorized("The token has been ended. Refresh it, or sign in again.")
        if not request.state.has_lapsed:
            return caller
        if caller.role is Role.STUDENT and await store.has_sitting_since(
            work, UUID(caller.sub), _sitting_in(request), good_until, _AFTER_THE_END
        ):
            return caller
    raise TokenLapsed


def _sitting_in(request: Request) -> UUID | None:
    named = request.path_params.get("sitting")
    try:
        return None if named is None else UUID(named)
    except ValueError:
        raise not_found("sitting") from None


def require_fresh_token(request: Request) -> None:
    """For what goes beyond the sitting that a lapsed token was let in for."""
    if getattr(request.state, "has_lapsed", False):
        raise TokenLapsed


SITTER = replace(STUDENT, identify=_identify)
SITTER_OR_STAFF = replace(MEMBER, identify=_identify)

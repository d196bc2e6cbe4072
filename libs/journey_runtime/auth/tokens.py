"""What a token says, and how every service checks one for itself."""

import asyncio
import json
import time
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from joserfc import jws, jwt
from joserfc.errors import ExpiredTokenError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet

from journey_contracts.roles import Rights
from journey_runtime.auth.revocations import RevocationList
from journey_runtime.client import ServiceClient
from journey_runtime.failures import Unavailable
from journey_runtime.failures.problems import Problem

ALGORITHM = "ES256"
ISSUER = AUDIENCE = "journey"
JWKS_PATH = "/.well-known/jwks.json"
LEEWAY_SECONDS = 5

_KEYS_FRESH_SECONDS = 300
# Forged key ids must not turn into a flood of requests to accounts.
_REFETCH_SECONDS = 1
# Every request waits for the keys, so an accounts that hangs must not be waited for.
_ANSWER_SECONDS = 2


class Caller(Rights):
    """A token's claims."""

    sub: str
    """A person's id, "operator" or "service:NAME"."""
    institution: UUID
    stamp: UUID | None = None
    """What accounts revokes a person's token by. It is the same in all tokens of one sign-in,
    until their rights are cut."""
    time_zone: str = "UTC"
    """The school's, in a person's token."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


def unauthorized(detail: str) -> Problem:
    return Problem(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


class TokenLapsed(Problem):
    def __init__(self) -> None:
        detail = "The token has expired. Refresh it, or sign in again."
        super().__init__(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


class TokenChecker:
    def __init__(self, client: ServiceClient) -> None:
        self._client = client
        self._keys: KeySet | None = None
        self._fetched_at = float("-inf")
        self._fetching = asyncio.Lock()
        self.revocations = RevocationList(client)

    async def caller(self, token: str) -> Caller:
        caller = await self._claims(token)
        if caller.stamp is not None:
            await self._require_in_force(caller.stamp)
        return caller

    async def _require_in_force(self, stamp: UUID) -> None:
        is_revoked = await self.revocations.is_revoked(stamp)
        if not self.revocations.is_loaded:
            await self.revocations.fetch()
            is_revoked = await self.revocations.is_revoked(stamp)
        if is_revoked:
            raise unauthorized("The token has been ended. Refresh it, or sign in again.")

    async def _claims(self, token: str) -> Caller:
        try:
            try:
                return read_token(token, await self._keys_newer_than(_KEYS_FRESH_SECONDS))
            except InvalidKeyIdError:
                return read_token(token, await self._keys_newer_than(_REFETCH_SECONDS))
        except ExpiredTokenError:
            raise TokenLapsed from None
        except (JoseError, ValueError, TypeError):
            raise unauthorized("The token is not valid. Sign in at POST /v1/tokens.") from None

    async def _keys_newer_than(self, seconds: float) -> KeySet:
        """While accounts is down, the keys that we have go on serving."""
        async with self._fetching:
            if self._keys is None or time.monotonic() - self._fetched_at > seconds:
                try:
                    patience: dict[str, Any] = {"timeout": _ANSWER_SECONDS} if self._keys else {}
                    reply = await self._client.send("accounts", "GET", JWKS_PATH, **patience)
                    self._keys = KeySet.import_key_set(reply.json())
                except Unavailable:
                    if self._keys is None:
                        raise
                self._fetched_at = time.monotonic()
            return self._keys


def unchecked_claims(token: str) -> dict[str, Any]:
    """What it says, which anyone could have written."""
    return dict(json.loads(jws.extract_compact(token.encode()).payload))


def read_token(token: str, keys: KeySet, leeway: int = LEEWAY_SECONDS) -> Caller:
    """It may have expired that many seconds ago."""
    claims = jwt.decode(token, keys, [ALGORITHM]).claims
    jwt.JWTClaimsRegistry(
        iss={"essential": True, "value": ISSUER},
        aud={"essential": True, "value": AUDIENCE},
        exp={"essential": True},
        leeway=leeway,
    ).validate(claims)
    return Caller.model_validate(claims)

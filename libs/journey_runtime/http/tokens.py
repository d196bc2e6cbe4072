"""What a token says, and how every service checks one for itself."""

import asyncio
import time
from typing import TYPE_CHECKING
from uuid import UUID

from joserfc import jwt
from joserfc.errors import ExpiredTokenError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet

from journey_contracts.roles import Rights
from journey_runtime.failures import Unavailable
from journey_runtime.http.problems import Problem

if TYPE_CHECKING:
    from journey_runtime.http.peers import Peers

ALGORITHM = "ES256"
ISSUER = AUDIENCE = "journey"
JWKS_PATH = "/.well-known/jwks.json"

_KEYS_FRESH_SECONDS = 300
# Forged key ids must not turn into a flood of requests to accounts.
_REFETCH_SECONDS = 1


class Caller(Rights):
    """A token's claims."""

    sub: str
    """A person's id, "operator" or "service:NAME"."""
    institution: UUID


def unauthorized(detail: str) -> Problem:
    return Problem(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


class TokenChecker:
    def __init__(self, peers: "Peers") -> None:
        self._peers = peers
        self._keys: KeySet | None = None
        self._fetched_at = float("-inf")
        self._fetching = asyncio.Lock()

    async def caller(self, token: str) -> Caller:
        try:
            try:
                return _read(token, await self._keys_newer_than(_KEYS_FRESH_SECONDS))
            except InvalidKeyIdError:
                return _read(token, await self._keys_newer_than(_REFETCH_SECONDS))
        except ExpiredTokenError:
            raise unauthorized("The token has expired. Refresh it, or sign in again.") from None
        except (JoseError, ValueError, TypeError):
            raise unauthorized("The token is not valid. Sign in at POST /v1/tokens.") from None

    async def _keys_newer_than(self, seconds: float) -> KeySet:
        """While accounts is down, the keys that we have go on serving."""
        async with self._fetching:
            if self._keys is None or time.monotonic() - self._fetched_at > seconds:
                try:
                    reply = await self._peers.send("accounts", "GET", JWKS_PATH)
                    self._keys = KeySet.import_key_set(reply.json())
                except Unavailable:
                    if self._keys is None:
                        raise
                self._fetched_at = time.monotonic()
            return self._keys


def _read(token: str, keys: KeySet) -> Caller:
    claims = jwt.decode(token, keys, [ALGORITHM]).claims
    jwt.JWTClaimsRegistry(
        iss={"essential": True, "value": ISSUER},
        aud={"essential": True, "value": AUDIENCE},
        exp={"essential": True},
        leeway=5,
    ).validate(claims)
    return Caller.model_validate(claims)

"""What a token says, and how every service checks one for itself."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from joserfc import jws
from joserfc.errors import ExpiredTokenError, InvalidKeyIdError, JoseError
from joserfc.jwk import ECKey, KeySet
from pydantic_core import from_json

from journey_contracts.roles import Revocations, Rights, Role
from journey_runtime.auth.certificates import CERTIFICATE_AUDIENCE, LEEWAY_SECONDS, verified_claims
from journey_runtime.auth.revocations import ANSWER_SECONDS, RevocationList
from journey_runtime.client import ServiceClient
from journey_runtime.failures import Unavailable
from journey_runtime.failures.problems import Problem

JWKS_PATH = "/.well-known/jwks.json"

_KEYS_FRESH_SECONDS = 300
# Forged key ids must not turn into a flood of requests to accounts.
_REFETCH_SECONDS = 1
_RETRY_SECONDS = 0.5
# A request can do nothing without keys, so it waits longer for the first.
_FIRST_KEYS_SECONDS = 60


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
    """While accounts is down, the keys and revocations that it last gave go on serving."""

    def __init__(self, client: ServiceClient) -> None:
        self._client = client
        self._keys: KeySet | None = None
        self._fetched_at = float("-inf")
        self._fetching = asyncio.Lock()
        self._updated = asyncio.Event()
        self.revocations = RevocationList(client)
        self.accounts_is_down = False

    async def caller(self, token: str) -> Caller:
        caller = await self._claims(token)
        if caller.stamp is not None and await self.revocations.is_revoked(caller.stamp):
            raise unauthorized("The token has been ended. Refresh it, or sign in again.")
        return caller

    async def follow(self) -> None:
        """Runs from the start, as accounts may be down by the time of the first request."""
        while True:
            try:
                # It may come back with another key.
                await self._keys_newer_than(0 if self.accounts_is_down else _KEYS_FRESH_SECONDS)
                await self.revocations.fetch(wait=not self.accounts_is_down)
                self.accounts_is_down = False
                self._updated.set()
            except (Unavailable, Problem):
                self.accounts_is_down = True
                await asyncio.sleep(_RETRY_SECONDS)

    async def updates(self) -> AsyncIterator[tuple[KeySet, Revocations]]:
        """For one task that stores them: all that is known, and then what is new."""
        newest = None
        while True:
            self._updated.clear()
            if self._keys is not None:
                revocations = self.revocations.after(newest)
                yield self._keys, revocations
                newest = revocations.newest
            await self._updated.wait()

    async def accounts_answers(self) -> bool:
        """Asks now, as `follow` is slow to miss an accounts that hangs."""
        try:
            await self._client.send("accounts", "GET", "/readyz", timeout=ANSWER_SECONDS)
        except Unavailable:
            self.accounts_is_down = True
            return False
        return True

    async def _claims(self, token: str) -> Caller:
        try:
            try:
                return read_token(
                    token, self._keys or await self._keys_newer_than(0, _FIRST_KEYS_SECONDS)
                )
            except InvalidKeyIdError:
                return read_token(token, await self._keys_newer_than(_REFETCH_SECONDS))
        except ExpiredTokenError:
            raise TokenLapsed from None
        except (JoseError, ValueError, TypeError):
            raise unauthorized("The token is not valid. Sign in at POST /v1/tokens.") from None

    async def _keys_newer_than(self, seconds: float, patience: float = ANSWER_SECONDS) -> KeySet:
        stale_before = time.monotonic() - seconds
        async with self._fetching:
            if self._keys is None or self._fetched_at < stale_before:
                try:
                    reply = await self._client.send("accounts", "GET", JWKS_PATH, timeout=patience)
                    self._keys = KeySet.import_key_set(reply.json())
                except Unavailable:
                    if self._keys is None:
                        raise
                self._fetched_at = time.monotonic()
            return self._keys


def unchecked_claims(token: str) -> dict[str, Any]:
    """What it says, which anyone could have written."""
    return dict(from_json(jws.extract_compact(token.encode()).payload))


def read_token(token: str, keys: KeySet, leeway: int = LEEWAY_SECONDS) -> Caller:
    """It may have expired that many seconds ago. `keys` are accounts' own."""
    certificate = unchecked_claims(token).get("certificate")
    if certificate is None:
        return Caller.model_validate(verified_claims(token, keys, leeway))
    certified = verified_claims(str(certificate), keys, leeway, CERTIFICATE_AUDIENCE)
    claims = verified_claims(token, ECKey.import_key(certified["cnf"]["jwk"]), leeway)
    # The service chooses the institution, and nothing else.
    return Caller(sub=certified["sub"], role=Role.SERVICE, institution=claims.get("institution"))

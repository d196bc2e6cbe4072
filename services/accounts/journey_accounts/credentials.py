"""Passwords and random secrets, neither of which is ever stored as it is."""

import asyncio
import hashlib
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import SecretStr

# Each hash takes much memory, so a burst of sign-ins must queue.
_hashing = ThreadPoolExecutor(2, "passwords")


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    """Enough for a long random secret, which can't be guessed from its hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Passwords:
    def __init__(self, megabytes: int) -> None:
        self._hasher = PasswordHasher(memory_cost=1024 * megabytes)

    async def hash(self, password: SecretStr) -> str:
        return await asyncio.wrap_future(_hashing.submit(self._hasher.hash, _bytes(password)))

    async def matches(self, password: SecretStr, hashed: str | None) -> bool:
        """Takes as long for an unknown address, so the time doesn't tell who has an account."""
        return await asyncio.wrap_future(_hashing.submit(self._verify, password, hashed))

    def _verify(self, password: SecretStr, hashed: str | None) -> bool:
        try:
            return self._hasher.verify(hashed or self._dummy_hash, _bytes(password))
        except VerificationError:
            return False

    @cached_property
    def _dummy_hash(self) -> str:
        return self._hasher.hash(secrets.token_hex())


def _bytes(password: SecretStr) -> bytes:
    return password.get_secret_value().encode(errors="surrogatepass")

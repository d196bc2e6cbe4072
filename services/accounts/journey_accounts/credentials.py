"""Passwords and random secrets, neither of which is ever stored as it is."""

import asyncio
import hashlib
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from journey_runtime import Runtime

# Each hash takes much memory, so a burst of sign-ins must queue.
_hashing = ThreadPoolExecutor(2, "passwords")


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    """Enough for a long random secret, which can't be guessed from its hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def hash_password(runtime: Runtime, password: str) -> str:
    hasher = _hasher(runtime.deps.settings.password_memory_mb)
    return await asyncio.wrap_future(_hashing.submit(hasher.hash, _bytes(password)))


async def password_matches(runtime: Runtime, password: str, hashed: str | None) -> bool:
    """Takes as long for an unknown address, so that the time doesn't tell who has an account."""
    hasher = _hasher(runtime.deps.settings.password_memory_mb)
    return await asyncio.wrap_future(_hashing.submit(_matches, hasher, password, hashed))


def _matches(hasher: PasswordHasher, password: str, hashed: str | None) -> bool:
    try:
        return hasher.verify(hashed or _nobodys_hash(hasher), _bytes(password))
    except VerificationError:
        return False


def _bytes(password: str) -> bytes:
    return password.encode(errors="surrogatepass")


@cache
def _hasher(megabytes: int) -> PasswordHasher:
    return PasswordHasher(memory_cost=1024 * megabytes)


@cache
def _nobodys_hash(hasher: PasswordHasher) -> str:
    return hasher.hash(secrets.token_hex())

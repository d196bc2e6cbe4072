"""Passwords and random secrets, neither of which is ever stored as it is."""

import asyncio
import hashlib
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

_hasher = PasswordHasher()
# Each hash takes 64 MB, so a burst of sign-ins must queue.
_hashing = ThreadPoolExecutor(2, "passwords")


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    """Enough for a long random secret, which can't be guessed from its hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_hashing.submit(_hasher.hash, _bytes(password)))


async def password_matches(password: str, hashed: str | None) -> bool:
    """Takes as long for an unknown address, so that the time doesn't tell who has an account."""
    return await asyncio.wrap_future(_hashing.submit(_matches, password, hashed))


def _matches(password: str, hashed: str | None) -> bool:
    try:
        return _hasher.verify(hashed or _nobodys_hash(), _bytes(password))
    except VerificationError:
        return False


def _bytes(password: str) -> bytes:
    return password.encode(errors="surrogatepass")


@cache
def _nobodys_hash() -> str:
    return _hasher.hash(secrets.token_hex())

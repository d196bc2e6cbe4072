from datetime import timedelta
from uuid import UUID

from journey_contracts.base import Model
from journey_runtime.database import Connection, fetch_one
from journey_runtime.work import Work


class Holder(Model):
    institution: UUID
    person: UUID


class PasswordHolder(Holder):
    hash: str


async def password_of(db: Connection, email: str) -> PasswordHolder | None:
    query = "SELECT * FROM passwords WHERE email = lower($1)"
    return await fetch_one(db, PasswordHolder, query, email)


async def holder_of_refresh_token(db: Connection, digest: str) -> Holder | None:
    query = "SELECT * FROM refresh_tokens WHERE digest = $1 AND expires_at > now()"
    return await fetch_one(db, Holder, query, digest)


async def add_refresh_token(work: Work, person: UUID, digest: str, life: timedelta) -> None:
    await work.db.execute(
        "INSERT INTO refresh_tokens (digest, person, expires_at) VALUES ($1, $2, now() + $3)",
        digest,
        person,
        life,
    )

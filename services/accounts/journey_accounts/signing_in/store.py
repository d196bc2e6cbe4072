from datetime import timedelta
from uuid import UUID

from journey_accounts.people.person import Person
from journey_contracts.base import Model
from journey_runtime.database import Connection, fetch_one
from journey_runtime.http.problems import Problem
from journey_runtime.work import Work


class Holder(Model):
    institution: UUID
    person: UUID


class PasswordHolder(Holder):
    hash: str


async def password_of(db: Connection, email: str) -> PasswordHolder | None:
    query = "SELECT * FROM passwords WHERE email = $1"
    return await fetch_one(db, PasswordHolder, query, email.lower())


async def holder_of_refresh_token(db: Connection, digest: str) -> Holder | None:
    query = "SELECT * FROM refresh_tokens WHERE digest = $1 AND expires_at > now()"
    return await fetch_one(db, Holder, query, digest)


async def add_refresh_token(work: Work, person: UUID, digest: str, life: timedelta) -> None:
    await work.db.execute(
        "DELETE FROM refresh_tokens WHERE person = $1 AND expires_at < now()", person
    )
    await work.db.execute(
        "INSERT INTO refresh_tokens (digest, person, expires_at) VALUES ($1, $2, now() + $3)",
        digest,
        person,
        life,
    )


async def drop_refresh_token(db: Connection, digest: str) -> None:
    await db.execute("DELETE FROM refresh_tokens WHERE digest = $1", digest)


async def sign_out_everywhere(work: Work, person: UUID) -> None:
    """Unused invitations and reset codes end too, and so do MCP keys."""
    await work.db.execute("DELETE FROM mcp_keys WHERE person = $1", person)
    await work.db.execute("DELETE FROM refresh_tokens WHERE person = $1", person)
    await work.db.execute("DELETE FROM codes WHERE person = $1", person)


async def has_password(work: Work, person: UUID) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM passwords WHERE person = $1", person))


async def set_password(work: Work, person: Person, hashed: str) -> None:
    await work.db.execute("DELETE FROM passwords WHERE person = $1", person.id)
    query = """
        INSERT INTO passwords (email, person, hash) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING RETURNING true
    """
    if not await work.db.fetchval(query, person.email, person.id, hashed):
        detail = f"{person.email} already signs in to another school. Use another address."
        raise Problem(409, "email-taken", detail)
    await sign_out_everywhere(work, person.id)


async def follow_new_address(work: Work, person: Person) -> None:
    query = "DELETE FROM passwords WHERE person = $1 RETURNING hash"
    if hashed := await work.db.fetchval(query, person.id):
        await set_password(work, person, hashed)

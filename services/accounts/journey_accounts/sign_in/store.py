"""Passwords, refresh tokens, MCP keys, revocations and the counts of failed tries."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_accounts.sign_in.schemas import McpKey
from journey_contracts.base import Model
from journey_contracts.people import Person
from journey_contracts.roles import Revocations
from journey_runtime import Problem, Work
from journey_runtime.auth.revocations import KEPT_FOR
from journey_runtime.postgres import Connection, fetch_all, fetch_column, fetch_one

SecretTable = Literal["refresh_tokens", "mcp_keys"]


class Holder(Model):
    institution: UUID
    person: UUID


class PasswordHolder(Holder):
    hash: str


async def password_of(db: Connection, email: str) -> PasswordHolder | None:
    query = "SELECT * FROM passwords WHERE email = $1"
    return await fetch_one(db, PasswordHolder, query, email.lower())


async def is_current(work: Work, password: PasswordHolder) -> bool:
    query = "SELECT true FROM passwords WHERE person = $1 AND hash = $2"
    return bool(await work.db.fetchval(query, password.person, password.hash))


async def holder_of(db: Connection, table: SecretTable, digest: str) -> Holder | None:
    query = f"SELECT * FROM {table} WHERE digest = $1 AND expires_at > now()"
    return await fetch_one(db, Holder, query, digest)


async def lock_person(work: Work, person: UUID) -> None:
    """While a token is made. Whatever cuts their rights then comes before it, or revokes it."""
    await work.db.execute("SELECT FROM people WHERE id = $1 FOR SHARE", person)


async def _lock_out_sign_ins(work: Work, people: Collection[UUID]) -> None:
    query = "SELECT FROM people WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE"
    await work.db.execute(query, list(people))


async def stamp_of(work: Work, digest: str) -> UUID | None:
    """Of a refresh token or an MCP key."""
    query = """
        SELECT stamp FROM refresh_tokens WHERE digest = $1
        UNION ALL SELECT stamp FROM mcp_keys WHERE digest = $1
    """
    stamp: UUID | None = await work.db.fetchval(query, digest)
    return stamp


async def revoke_tokens(work: Work, people: Collection[UUID]) -> None:
    """They stay signed in, and get their present rights when they refresh."""
    await _lock_out_sign_ins(work, people)
    for table in ("refresh_tokens", "mcp_keys"):
        query = f"UPDATE {table} SET stamp = DEFAULT WHERE person = ANY($1) AND expires_at > now()"
        await work.db.execute(query, list(people))


async def revoke_tokens_of_school(work: Work) -> None:
    await revoke_tokens(work, await fetch_column(work.db, "SELECT id FROM people"))


async def newest_revocation(db: Connection) -> datetime | None:
    newest: datetime | None = await db.fetchval("SELECT max(at) FROM revocations")
    return newest


async def revocations_after(db: Connection, after: datetime) -> Revocations:
    query = """
        SELECT coalesce(array_agg(stamp), '{}') AS stamps, max(at) AS newest
        FROM revocations WHERE at > $1
    """
    return await fetch_one(db, Revocations, query, after) or Revocations()


async def drop_old_revocations(db: Connection) -> None:
    """Measured from the newest, which stays, so that a reader that asks after it is answered."""
    query = "DELETE FROM revocations WHERE at < (SELECT max(at) FROM revocations) - $1::interval"
    await db.execute(query, KEPT_FOR)


async def add_refresh_token(work: Work, person: UUID, digest: str, life: timedelta) -> None:
    query = "DELETE FROM refresh_tokens WHERE person = $1 AND expires_at < now()"
    await work.db.execute(query, person)
    query = "INSERT INTO refresh_tokens (digest, person, expires_at) VALUES ($1, $2, now() + $3)"
    await work.db.execute(query, digest, person, life)


async def drop_refresh_token(db: Connection, digest: str) -> None:
    await db.execute("DELETE FROM refresh_tokens WHERE digest = $1", digest)


async def sign_out_everywhere(work: Work, person: UUID) -> None:
    """Unused invitations and reset codes end too, and so do MCP keys."""
    await _lock_out_sign_ins(work, [person])
    for table in ("mcp_keys", "refresh_tokens", "codes"):
        await work.db.execute(f"DELETE FROM {table} WHERE person = $1", person)


async def has_password(work: Work, person: UUID) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM passwords WHERE person = $1", person))


async def set_password(work: Work, person: Person, hashed: str) -> None:
    if await work.db.fetchval("DELETE FROM passwords WHERE person = $1 RETURNING true", person.id):
        await journal.record(work, [Withdrawal(what=Withdrawn.PASSWORD, target=person.id)])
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


async def drop_credentials(work: Work, person_id: UUID) -> None:
    """Their password, and their account at the school's provider."""
    for table in ("passwords", "provider_subjects", "last_sign_ins"):
        await work.db.execute(f"DELETE FROM {table} WHERE person = $1", person_id)


async def mcp_keys_of(work: Work, person: UUID) -> list[McpKey]:
    query = "SELECT * FROM mcp_keys WHERE person = $1 AND expires_at > now() ORDER BY expires_at"
    return await fetch_all(work.db, McpKey, query, person)


async def add_mcp_key(work: Work, person: UUID, key: McpKey, digest: str) -> None:
    await work.db.execute("DELETE FROM mcp_keys WHERE person = $1 AND expires_at < now()", person)
    query = (
        "INSERT INTO mcp_keys (digest, id, person, name, expires_at) VALUES ($1, $2, $3, $4, $5)"
    )
    await work.db.execute(query, digest, key.id, person, key.name, key.expires_at)


async def drop_mcp_key(work: Work, key: UUID, person: UUID | None = None) -> str | None:
    """Returns its name. With a person, only if it is theirs."""
    query = "DELETE FROM mcp_keys WHERE id = $1 AND person = coalesce($2, person) RETURNING name"
    name: str | None = await work.db.fetchval(query, key, person)
    return name


async def drop_expired_tries(db: Connection) -> None:
    query = """
        DELETE FROM tries WHERE digest IN (
            SELECT digest FROM tries WHERE ends_at < now() FOR UPDATE SKIP LOCKED)
    """
    await db.execute(query)


async def count_try(db: Connection, digest: str, window: timedelta) -> tuple[int, timedelta]:
    """The count so far, and how long its window still lasts."""
    query = """
        INSERT INTO tries VALUES ($1, 1, now() + $2)
        ON CONFLICT (digest) DO UPDATE SET count = tries.count + 1
        RETURNING count, ends_at - now()
    """
    ((count, left),) = await db.fetch(query, digest, window)
    return count, left


async def uncount_try(db: Connection, digest: str) -> None:
    await db.execute("UPDATE tries SET count = count - 1 WHERE digest = $1 AND count > 0", digest)


async def clear_tries(db: Connection, digest: str) -> None:
    await db.execute("DELETE FROM tries WHERE digest = $1", digest)

"""The codes that let someone choose a password, and the domains that are open to registering."""

from datetime import timedelta
from uuid import UUID

from journey_accounts import credentials
from journey_accounts.passwords.schemas import RegistrationDomain
from journey_contracts.base import Model
from journey_contracts.roles import Role
from journey_runtime import Problem, Work
from journey_runtime.postgres import Connection, fetch_all, fetch_one


class Code(Model):
    institution: UUID
    email: str
    person: UUID | None


async def new_code(work: Work, email: str, person: UUID | None, life: timedelta) -> str:
    code = credentials.new_secret("jpc")
    query = "DELETE FROM codes WHERE institution = $1 AND expires_at < now()"
    await work.db.execute(query, work.institution)
    query = "INSERT INTO codes (digest, email, person, expires_at) VALUES ($1, $2, $3, now() + $4)"
    await work.db.execute(query, credentials.digest(code), email, person, life)
    return code


async def require_code(db: Connection, code: str) -> Code:
    query = "SELECT * FROM codes WHERE digest = $1 AND expires_at > now()"
    if valid := await fetch_one(db, Code, query, credentials.digest(code)):
        return valid
    raise Problem(410, "code-spent", "The code is wrong, used or too old. Ask for a new one.")


async def use_up_codes(work: Work, email: str) -> None:
    query = "DELETE FROM codes WHERE institution = $1 AND email = $2"
    await work.db.execute(query, work.institution, email)


async def drop_code(work: Work, code: str) -> None:
    await work.db.execute("DELETE FROM codes WHERE digest = $1", credentials.digest(code))


async def domain_of(db: Connection, email: str) -> RegistrationDomain | None:
    query = "SELECT * FROM registration_domains WHERE domain = $1"
    return await fetch_one(db, RegistrationDomain, query, email.rpartition("@")[2])


async def domains(work: Work) -> list[RegistrationDomain]:
    query = "SELECT * FROM registration_domains WHERE institution = $1 ORDER BY domain"
    return await fetch_all(work.db, RegistrationDomain, query, work.institution)


async def open_domain(work: Work, domain: str, role: Role) -> RegistrationDomain | None:
    """None if it is another school's."""
    query = """
        INSERT INTO registration_domains AS kept (domain, role) VALUES ($1, $2)
        ON CONFLICT (domain) DO UPDATE SET role = $2 WHERE kept.institution = excluded.institution
        RETURNING *
    """
    return await fetch_one(work.db, RegistrationDomain, query, domain, role)


async def close_domain(work: Work, domain: str) -> bool:
    query = "DELETE FROM registration_domains WHERE institution = $1 AND domain = $2 RETURNING true"
    return bool(await work.db.fetchval(query, work.institution, domain))

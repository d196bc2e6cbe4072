from uuid import UUID

from journey_accounts.people.person import Person
from journey_contracts.base import derived_id
from journey_runtime import Work


def address_mark(institution: UUID, email: str) -> UUID:
    return derived_id(institution, "erased address", email)


async def keep_erased_address(work: Work, email: str) -> None:
    query = "INSERT INTO erased_addresses (mark) VALUES ($1) ON CONFLICT DO NOTHING"
    await work.db.execute(query, address_mark(work.institution, email))


async def erased_marks(work: Work) -> set[UUID]:
    """Of the addresses and the outside ids of erased students."""
    query = """
        SELECT mark FROM erased_addresses
        UNION SELECT jsonb_array_elements_text(tombstone->'erased'->'outside_marks')::uuid
              FROM erased_students
    """
    return {mark for (mark,) in await work.db.fetch(query)}


async def set_password_aside(work: Work, import_id: UUID, person: UUID) -> None:
    query = """
        INSERT INTO former_passwords (import, person, hash)
        SELECT $1, person, hash FROM passwords WHERE person = $2
    """
    await work.db.execute(query, import_id, person)


async def restore_password(work: Work, import_id: UUID, person: Person) -> None:
    query = """
        WITH former AS (
            DELETE FROM former_passwords WHERE import = $1 AND person = $2 RETURNING hash
        )
        INSERT INTO passwords (email, person, hash) SELECT $3, $2, hash FROM former
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, import_id, person.id, person.email)


async def ever_signed_in(work: Work) -> set[UUID]:
    query = """
        SELECT person FROM last_sign_ins
        UNION SELECT id FROM people WHERE id::text IN (SELECT actor FROM audit_log)
    """
    return {person for (person,) in await work.db.fetch(query)}

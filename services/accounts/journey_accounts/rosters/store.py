from uuid import UUID

from journey_contracts.people import Person
from journey_runtime import Work
from journey_runtime.postgres import fetch_column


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
    return set(await fetch_column(work.db, query))

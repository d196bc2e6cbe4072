from collections.abc import Collection
from uuid import UUID

from journey_contracts.calls.accounts import Guest, Instructor
from journey_runtime import Work, found
from journey_runtime.postgres import fetch_all, fetch_one


async def instructors(work: Work) -> list[Instructor]:
    query = """
        SELECT id, name, email, active FROM people WHERE role <> 'student'
        UNION ALL SELECT id, name, NULL, true FROM guests
        ORDER BY name, id
    """
    return await fetch_all(work.db, Instructor, query)


async def add_guests(work: Work, guests: Collection[Guest]) -> None:
    query = "INSERT INTO guests (id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING"
    await work.db.executemany(query, [(guest.id, guest.name) for guest in guests])


async def lock_guest(work: Work, guest: UUID) -> Guest:
    query = "SELECT id, name FROM guests WHERE id = $1 FOR UPDATE"
    return found(await fetch_one(work.db, Guest, query, guest), "guest")


async def rename_guest(work: Work, guest: UUID, name: str) -> None:
    await work.db.execute("UPDATE guests SET name = $2 WHERE id = $1", guest, name)


async def delete_guest(work: Work, guest: UUID) -> None:
    await work.db.execute("DELETE FROM guests WHERE id = $1", guest)

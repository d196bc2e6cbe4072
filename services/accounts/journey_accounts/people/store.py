from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.roles import Role
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.paging import Window
from journey_runtime.work import Work


class Institution(Model):
    id: UUID
    name: str


class Person(Model):
    id: UUID
    institution: UUID
    name: str
    email: str
    role: Role
    courses: tuple[UUID, ...] = ()
    """Those that the person teaches."""


_PEOPLE = """
    SELECT *, ARRAY(SELECT course FROM teachers WHERE person = people.id ORDER BY course) AS courses
    FROM people
"""


async def add_institution(work: Work, name: str) -> Institution:
    await work.db.execute(
        "INSERT INTO institutions (id, name) VALUES ($1, $2)", work.institution, name
    )
    return Institution(id=work.institution, name=name)


async def institutions(work: Work, window: Window) -> list[Institution]:
    return await fetch_all(
        work.db,
        Institution,
        """
        SELECT * FROM institutions
        WHERE $1::uuid IS NULL
           OR (created_at, id) > (SELECT created_at, id FROM institutions WHERE id = $1)
        ORDER BY created_at, id LIMIT $2
        """,
        window.after,
        window.limit,
    )


async def add_person(work: Work, name: str, email: str, role: Role) -> Person:
    query = "INSERT INTO people (name, email, role) VALUES ($1, $2, $3) RETURNING *"
    (added,) = await fetch_all(work.db, Person, query, name, email, role)
    return added


async def add_password(work: Work, holder: Person, hashed: str) -> bool:
    """False if someone already signs in with that address."""
    added = await work.db.fetchval(
        """
        INSERT INTO passwords (email, person, hash) VALUES (lower($1), $2, $3)
        ON CONFLICT DO NOTHING RETURNING true
        """,
        holder.email,
        holder.id,
        hashed,
    )
    return bool(added)


async def person(work: Work, person_id: UUID) -> Person | None:
    return await fetch_one(work.db, Person, f"{_PEOPLE} WHERE id = $1", person_id)


async def people(work: Work, window: Window) -> list[Person]:
    return await fetch_all(
        work.db,
        Person,
        f"""
        {_PEOPLE}
        WHERE $1::uuid IS NULL
           OR (created_at, id) > (SELECT created_at, id FROM people WHERE id = $1)
        ORDER BY created_at, id LIMIT $2
        """,
        window.after,
        window.limit,
    )


async def set_teaching(work: Work, teacher: UUID, course: UUID, teaches: bool) -> bool:
    """Whether that changed anything."""
    query = (
        "INSERT INTO teachers (person, course) VALUES ($1, $2) ON CONFLICT DO NOTHING"
        if teaches
        else "DELETE FROM teachers WHERE person = $1 AND course = $2"
    )
    return bool(await work.db.fetchval(f"{query} RETURNING true", teacher, course))

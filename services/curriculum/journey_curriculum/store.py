from uuid import UUID

from journey_contracts.courses import Course, Ilo
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.paging import Window
from journey_runtime.work import Work


async def add(work: Work, code: str, title: str) -> Course | None:
    """None if the code is taken."""
    return await fetch_one(
        work.db,
        Course,
        "INSERT INTO courses (code, title) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING *",
        code,
        title,
    )


async def find(work: Work, id_or_code: str) -> Course | None:
    return await fetch_one(
        work.db,
        Course,
        """
        SELECT * FROM courses WHERE id::text = lower($1) OR lower(code) = lower($1)
        ORDER BY id::text = lower($1) DESC LIMIT 1
        """,
        id_or_code,
    )


async def courses(work: Work, visible: tuple[UUID, ...] | None, window: Window) -> list[Course]:
    return await fetch_all(
        work.db,
        Course,
        """
        SELECT * FROM courses
        WHERE ($1::uuid[] IS NULL OR id = ANY($1))
          AND ($2::uuid IS NULL OR lower(code) > (SELECT lower(code) FROM courses WHERE id = $2))
        ORDER BY lower(code) LIMIT $3
        """,
        visible,
        window.after,
        window.limit,
    )


async def add_ilo(work: Work, course: UUID, code: str, text: str) -> Ilo | None:
    """None if the code is taken."""
    query = """
        INSERT INTO ilos (course, code, text) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING *
    """
    return await fetch_one(work.db, Ilo, query, course, code, text)


async def ilos(work: Work, course: UUID) -> list[Ilo]:
    query = "SELECT * FROM ilos WHERE course = $1 ORDER BY lower(code)"
    return await fetch_all(work.db, Ilo, query, course)


async def remove_ilo(work: Work, course: UUID, ilo: UUID) -> bool:
    query = "DELETE FROM ilos WHERE course = $1 AND id = $2 RETURNING true"
    return bool(await work.db.fetchval(query, course, ilo))

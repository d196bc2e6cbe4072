from collections.abc import Collection
from uuid import UUID

from journey_contracts.courses import CourseChanged, OfferedTerm
from journey_curriculum.courses.schemas import CourseDetails
from journey_runtime import Work, found
from journey_runtime.http import Page, Window
from journey_runtime.postgres import fetch_all, fetch_column, fetch_one
from journey_runtime.read_models import publish_changed

_DETAILS = """
    SELECT courses.*, term, (
        SELECT recorded_at FROM term_records WHERE offering = courses.offering AND in_force)
    FROM courses JOIN offerings ON offerings.id = offering
"""


async def course_details(work: Work, course: UUID) -> CourseDetails:
    query = f"{_DETAILS} WHERE courses.id = $1"
    return found(await fetch_one(work.db, CourseDetails, query, course), "course")


async def course_page(
    work: Work, visible: Collection[UUID] | None, window: Window
) -> Page[CourseDetails]:
    query = f"""
        {_DETAILS} WHERE ($1::uuid[] IS NULL OR courses.id = ANY($1))
          AND ($2::uuid IS NULL OR lower(code) > (SELECT lower(code) FROM courses WHERE id = $2))
        ORDER BY lower(code) LIMIT $3
    """
    courses = await fetch_all(work.db, CourseDetails, query, visible, window.after, window.limit)
    return window.page(courses)


async def publish_courses(work: Work, courses: Collection[UUID]) -> None:
    """Those that have changed. Hold the curriculum's lock, and save their rows first."""
    await publish_changed(work, CourseChanged, await course_states(work, courses))


async def course_states(work: Work, courses: Collection[UUID] | None = None) -> list[CourseChanged]:
    """Of those courses, or else of all."""
    query = """
        SELECT id AS course, code, title, offering AS current, 0 AS version, (
            SELECT jsonb_agg(jsonb_build_object(
                'id', offerings.id,
                'number', number,
                'rolled_over_at', rolled_over_at,
                'term', (SELECT to_jsonb(terms) FROM terms WHERE terms.id = term),
                'record', (
                    SELECT jsonb_build_object(
                        'recorded_at', recorded_at,
                        'in_force', in_force,
                        'is_recovered', cause = 'recovered',
                        'answers_from', answers_from,
                        'answers_until', answers_until)
                    FROM term_records WHERE term_records.offering = offerings.id),
                'sections', (
                    SELECT coalesce(jsonb_agg(to_jsonb(sections) ORDER BY name), '[]')
                    FROM sections WHERE sections.offering = offerings.id)
            ) ORDER BY number)
            FROM offerings WHERE course = courses.id
        ) AS offerings
        FROM courses WHERE $1::uuid[] IS NULL OR id = ANY($1)
    """
    ids = None if courses is None else list(courses)
    return await fetch_all(work.db, CourseChanged, query, ids)


async def courses_offered_in(work: Work, terms: Collection[UUID]) -> list[UUID]:
    query = "SELECT DISTINCT course FROM offerings WHERE term = ANY($1)"
    return await fetch_column(work.db, query, list(terms))


async def offered_term(work: Work, term: UUID) -> OfferedTerm:
    query = "SELECT * FROM terms WHERE id = $1"
    return found(await fetch_one(work.db, OfferedTerm, query, term), "term")


async def is_taught_before(work: Work, first: UUID, second: UUID) -> bool:
    """Whether some course has gone from the one term to the other."""
    query = """
        SELECT true FROM offerings AS earlier JOIN offerings AS later USING (course)
        WHERE earlier.term = $1 AND later.term = $2 AND earlier.number < later.number LIMIT 1
    """
    return bool(await work.db.fetchval(query, first, second))

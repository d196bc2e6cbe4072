from collections.abc import Collection
from uuid import UUID

from journey_contracts.courses import CourseChanged, OfferedTerm
from journey_runtime import Work, found
from journey_runtime.postgres import fetch_all, fetch_one


async def course_states(work: Work, courses: Collection[UUID]) -> list[CourseChanged]:
    """Each under the version that was last announced."""
    query = """
        SELECT id AS course, code, title, offering AS current, coalesce((
            SELECT (event->>'version')::bigint FROM announcements
            WHERE event_type = $2 AND key = courses.id::text
        ), 0) AS version, (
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
        FROM courses WHERE id = ANY($1)
    """
    return await fetch_all(work.db, CourseChanged, query, list(courses), CourseChanged.event_type)


async def last_announced(work: Work, courses: Collection[UUID]) -> list[CourseChanged]:
    query = "SELECT event FROM announcements WHERE event_type = $1 AND key = ANY($2)"
    rows = await work.db.fetch(query, CourseChanged.event_type, [str(key) for key in courses])
    return [CourseChanged.model_validate(row["event"]) for row in rows]


async def course_ids(work: Work) -> list[UUID]:
    return [row["id"] for row in await work.db.fetch("SELECT id FROM courses")]


async def courses_offered_in(work: Work, terms: Collection[UUID]) -> list[UUID]:
    query = "SELECT DISTINCT course FROM offerings WHERE term = ANY($1)"
    return [row["course"] for row in await work.db.fetch(query, list(terms))]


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

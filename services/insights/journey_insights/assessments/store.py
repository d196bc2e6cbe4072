import datetime
from collections.abc import AsyncIterator, Mapping
from uuid import UUID

from journey_contracts.assessments import AssessmentsChanged
from journey_insights.assessments.schemas import NewAssessment, OtherAssessment
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_one


async def assessments_in(
    work: Work, courses: Mapping[str, datetime.datetime | None]
) -> list[OtherAssessment]:
    """Each course's as they stood at its time or, with none, as they stand."""
    query = """
        SELECT other_assessments.* FROM other_assessments
        JOIN unnest($1::uuid[], $2::timestamptz[]) AS wanted (course, at) USING (course)
        WHERE tstzrange(recorded_at, removed_at) @> coalesce(at, clock_timestamp())
        ORDER BY recorded_at, id
    """
    return await fetch_all(work.db, OtherAssessment, query, list(courses), list(courses.values()))


async def add(
    work: Work, key: UUID, course: UUID, objective: UUID, new: NewAssessment
) -> OtherAssessment:
    query = """
        INSERT INTO other_assessments (id, course, objective, method, title, held_on, recorded_by)
        VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *
    """
    values = key, course, objective, new.method, new.title, new.held_on, UUID(work.actor)
    (added,) = await fetch_all(work.db, OtherAssessment, query, *values)
    return added


async def remove(work: Work, course: UUID, key: UUID) -> OtherAssessment | None:
    query = """
        UPDATE other_assessments SET removed_at = greatest(clock_timestamp(), recorded_at)
        WHERE course = $1 AND id = $2 AND removed_at IS NULL RETURNING *
    """
    return await fetch_one(work.db, OtherAssessment, query, course, key)


async def states(work: Work, course: UUID | None = None) -> AsyncIterator[AssessmentsChanged]:
    """Of that course, or of all. Rows are never deleted, so the version rises with each change."""
    query = """
        SELECT course, count(*) + count(removed_at) AS version, coalesce(
            array_agg(DISTINCT objective) FILTER (WHERE removed_at IS NULL), '{}') AS objectives
        FROM other_assessments WHERE $1::uuid IS NULL OR course = $1 GROUP BY course
    """
    for state in await fetch_all(work.db, AssessmentsChanged, query, course):
        yield state

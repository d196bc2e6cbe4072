"""Assessments of an objective that are no items, such as an OSCE."""

import datetime
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.attempts import Moment
from journey_contracts.base import Model, Name
from journey_contracts.common_events import ActionAudited
from journey_runtime import Problem, Work, found
from journey_runtime.http import STAFF, Context, IdempotentContext, Routes
from journey_runtime.postgres import fetch_all
from journey_school.courses import require_course

routes = Routes("compliance")

_MOST_OF_AN_OBJECTIVE = 20


class AssessmentMethod(StrEnum):
    OSCE = "osce"
    PRACTICAL = "practical"
    ORAL = "oral"
    WRITTEN = "written"
    OBSERVATION = "observation"
    PROJECT = "project"
    OTHER = "other"


class NewAssessment(Model):
    method: AssessmentMethod
    title: Name
    held_on: datetime.date | None = None


class OtherAssessment(NewAssessment):
    id: UUID
    objective: UUID
    recorded_by: UUID
    recorded_at: datetime.datetime


async def assessments_in(
    work: Work, courses: Mapping[str, datetime.datetime | None]
) -> list[OtherAssessment]:
    """Each course's as they stood at its time or, with none, as they stand."""
    query = """
        SELECT other_assessments.* FROM other_assessments
        JOIN unnest($1::uuid[], $2::timestamptz[]) AS asked (course, at) USING (course)
        WHERE tstzrange(recorded_at, removed_at) @> coalesce(at, clock_timestamp())
        ORDER BY recorded_at, id
    """
    return await fetch_all(work.db, OtherAssessment, query, list(courses), list(courses.values()))


@routes.post("/v1/courses/{course}/objectives/{objective}/assessments", STAFF, status=201)
async def record_assessment(
    course: UUID, objective: UUID, body: NewAssessment, ctx: IdempotentContext
) -> OtherAssessment:
    """It is shown beside the items, changes no colour, and stays with this term's objective."""
    stated = await ctx.ask("curriculum", f"/v1/courses/{course}/objectives/{objective}")
    if stated["offering"] != (await ctx.ask("curriculum", f"/v1/courses/{course}"))["offering"]:
        raise Problem(409, "term-ended", "That term has ended, and its record stays as it is.")
    if stated["status"] != "approved":
        raise Problem(409, "not-approved", "The objective is not approved. Approve it first.")

    async def create(work: Work) -> OtherAssessment:
        query = """
            SELECT count(*) FROM other_assessments
            WHERE course = $1 AND objective = $2 AND removed_at IS NULL
        """
        if await work.db.fetchval(query, course, objective) >= _MOST_OF_AN_OBJECTIVE:
            raise Problem(
                409,
                "too-many",
                f"An objective has at most {_MOST_OF_AN_OBJECTIVE} recorded assessments.",
            )
        query = """
            INSERT INTO other_assessments
                (id, course, objective, method, title, held_on, recorded_by)
            VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *
        """
        said = body.method, body.title, body.held_on, UUID(work.actor)
        (made,) = await fetch_all(
            work.db, OtherAssessment, query, ctx.new_id(), course, objective, *said
        )
        _audit(work, "recorded", course, objective, body.title)
        return made

    return await ctx.idempotent(body, create)


@routes.get("/v1/courses/{course}/assessments", STAFF)
async def list_assessments(
    course: UUID,
    ctx: Context,
    objective: UUID | None = None,
    as_of: Annotated[
        Moment | None, Query(description="Such as the time of a term's record.")
    ] = None,
) -> list[OtherAssessment]:
    await require_course(ctx, course)
    async with ctx.work() as work:
        recorded = await assessments_in(work, {str(course): as_of})
    return [each for each in recorded if objective in (None, each.objective)]


@routes.delete("/v1/courses/{course}/assessments/{assessment}", STAFF, status=204)
async def remove_assessment(course: UUID, assessment: UUID, ctx: Context) -> None:
    """A term that has ended keeps it."""
    await require_course(ctx, course)
    query = """
        UPDATE other_assessments SET removed_at = greatest(clock_timestamp(), recorded_at)
        WHERE course = $1 AND id = $2 AND removed_at IS NULL RETURNING objective, title
    """
    async with ctx.work() as work:
        removed = found(await work.db.fetchrow(query, course, assessment), "assessment")
        _audit(work, "removed", course, *removed)


def _audit(work: Work, action: str, course: UUID, objective: UUID, title: str) -> None:
    work.publish(
        ActionAudited(
            action=f"assessment.{action}", target=objective, target_name=title, course=course
        )
    )

from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.attempts import Moment
from journey_contracts.courses import CourseChanged
from journey_contracts.outlines import OutlineChanged
from journey_insights.assessments import store
from journey_insights.assessments.schemas import NewAssessment, OtherAssessment
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import STAFF, Context, IdempotentContext, Routes
from journey_school.courses import require_course
from journey_school.outlines import OfferingOutline, offering_outlines

routes = Routes("compliance")

_MOST_OF_AN_OBJECTIVE = 20


@routes.post("/v1/courses/{course}/objectives/{objective}/assessments", STAFF, status=201)
async def record_assessment(
    course: UUID, objective: UUID, body: NewAssessment, ctx: IdempotentContext
) -> OtherAssessment:
    """It is shown beside the items, changes no colour, and stays with this term's objective."""
    await require_course(ctx, course)
    await ctx.catch_up_unless_kafka_is_down(CourseChanged, OutlineChanged)
    try:
        _require_approved(objective, await offering_outlines(ctx, [course]))
    except Problem:
        # It may have been approved while Kafka was down.
        _require_approved(objective, await offering_outlines(ctx, [course], required=True))

    async def create(work: Work) -> OtherAssessment:
        await work.lock(f"assessments/{course}")
        recorded = await store.assessments_in(work, {str(course): None})
        if sum(other.objective == objective for other in recorded) >= _MOST_OF_AN_OBJECTIVE:
            detail = f"An objective has at most {_MOST_OF_AN_OBJECTIVE} recorded assessments."
            raise Problem(409, "too-many", detail)
        added = await store.add(work, ctx.new_id(), course, objective, body)
        await _publish(work, "recorded", course, added)
        return added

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
        recorded = await store.assessments_in(work, {str(course): as_of})
    return [assessment for assessment in recorded if objective in (None, assessment.objective)]


@routes.delete("/v1/courses/{course}/assessments/{assessment}", STAFF, status=204)
async def remove_assessment(course: UUID, assessment: UUID, ctx: Context) -> None:
    """A term that has ended keeps it."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await work.lock(f"assessments/{course}")
        removed = found(await store.remove(work, course, assessment), "assessment")
        await _publish(work, "removed", course, removed)


def _require_approved(objective: UUID, outlines: list[OfferingOutline]) -> None:
    for outline in outlines:
        is_approved = any(slo.id == objective for slo in outline.objectives)
        if is_approved or any(slo.id == objective for slo in outline.unapproved):
            break
    else:
        raise not_found("objective")
    if not outline.is_current:
        raise Problem(409, "term-ended", "That term has ended, and its record stays as it is.")
    if not is_approved:
        raise Problem(409, "not-approved", "The objective is not approved. Approve it first.")


async def _publish(work: Work, action: str, course: UUID, assessment: OtherAssessment) -> None:
    async for state in store.states(work, course):
        work.publish(state)
    work.audit(f"assessment.{action}", assessment.objective, assessment.title, course=course)

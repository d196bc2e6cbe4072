"""What the routes of a course's plan share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.store import OFFERINGS, edit_plan, load_as_recorded, load_plan
from journey_curriculum.term_records.store import offering_that_holds
from journey_runtime import Work, not_found
from journey_runtime.http import RequestContext

PastOffering = Annotated[UUID | None, Query(description="One that has ended, as it was then.")]


def require_visible(ctx: RequestContext, course: UUID) -> None:
    if not ctx.caller.may_see(course):
        raise not_found("course")


async def read_plan(ctx: RequestContext, course: UUID, offering: UUID | None = None) -> Plan:
    require_visible(ctx, course)
    async with ctx.work() as work:
        if offering is None:
            return await load_plan(work, course)
        return await load_as_recorded(work, course, offering)


async def read_plan_holding(
    ctx: RequestContext, course: UUID, offering: UUID | None, key: UUID
) -> Plan:
    """With no offering named, it is the one that holds this ILO or objective."""
    plan = await read_plan(ctx, course, offering)
    if offering or key in plan.ilos or key in plan.slos:
        return plan
    async with ctx.work() as work:
        holder = await offering_that_holds(work, key)
        if holder is None or not await OFFERINGS.load(work, id=holder, course=course):
            return plan
        return await load_as_recorded(work, course, holder)


@asynccontextmanager
async def edit_visible_plan(ctx: RequestContext, course: UUID) -> AsyncIterator[tuple[Work, Plan]]:
    require_visible(ctx, course)
    async with ctx.work() as work, edit_plan(work, course) as plan:
        yield work, plan


def audit(
    work: Work,
    action: str,
    target: UUID,
    plan: Plan | None = None,
    detail: str | None = None,
    *,
    name: str | None = None,
) -> None:
    """Without a name, the target is called as the plan calls it."""
    course = plan.course.id if plan else None
    name = name or (plan.name_of(target) if plan else None)
    work.audit(action, target, name, course=course, detail=detail)

"""What the routes of a course's plan share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.reports import ActionAudited
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.store import load_plan, revising
from journey_runtime.http.calls import RouteCall
from journey_runtime.http.problems import not_found
from journey_runtime.work import Work

PastOffering = Annotated[UUID | None, Query(description="An earlier one, in place of the current.")]


def require_sight(call: RouteCall, course: UUID) -> None:
    if not call.caller.may_see(course):
        raise not_found("course")


async def read_plan(call: RouteCall, course: UUID, offering: UUID | None = None) -> Plan:
    require_sight(call, course)
    async with call.work() as work:
        return await load_plan(work, course, offering)


@asynccontextmanager
async def editing(call: RouteCall, course: UUID) -> AsyncIterator[tuple[Work, Plan]]:
    require_sight(call, course)
    async with call.work() as work, revising(work, course) as plan:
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
    work.publish(
        ActionAudited(action=action, target=target, target_name=name, course=course, detail=detail)
    )

"""insights' two steps of the gateway's GET /v1/coverage/teaching."""

from uuid import UUID

from journey_contracts.calls import topic_teaching as calls
from journey_contracts.topics import TopicTeaching
from journey_insights.deps import Deps
from journey_insights.graph.scope import ScopeFilter, read_scope
from journey_insights.topics import teaching
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("coverage")


@routes.serve(calls.courses_in_scope(), STAFF)
async def list_courses_in_scope(body: calls.TopicScope, ctx: Context[Deps]) -> list[UUID]:
    _, scope = await read_scope(ctx, ScopeFilter(**dict(body)))
    return [course.id for course in scope.shown.courses]


@routes.serve(calls.topic_lessons(), STAFF)
async def place_topic(body: calls.PlacingRequest, ctx: Context[Deps]) -> TopicTeaching:
    view, scope = await read_scope(ctx, ScopeFilter(**dict(body.scope)), *teaching.KINDS)
    (answer,) = await teaching.teaching_of(ctx, view, scope, [body.found])
    return answer

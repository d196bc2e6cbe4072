from uuid import UUID

from fastapi import Response

from journey_contracts.courses import Course
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_insights.assessments.store import assessments_in
from journey_insights.deps import Deps
from journey_insights.graph import lectures
from journey_insights.graph.scope import ScopeFilter, ScopeQuery, read_scope
from journey_insights.untested.schemas import UntestedLecture, UntestedObjective
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes

routes = Routes("coverage")

_HEADER = ("Course", "Session", "Week", "Date", "Objective", "Assessed in another way")


@routes.get("/v1/coverage/untested", STAFF)
async def list_untested(
    ctx: Context[Deps], filters: ScopeQuery, window: Paging
) -> Page[UntestedLecture]:
    """The approved objectives that no approved item assesses, by session in teaching order."""
    return window.page_of(await _untested(ctx, filters))


@routes.get("/v1/coverage/untested/export", STAFF, json=False, openapi=CSV_REPLY)
async def export_untested(ctx: Context[Deps], filters: ScopeQuery) -> Response:
    """A row for each objective."""
    rows = [
        (
            *(lecture.course.code, lecture.session_title, lecture.week, lecture.date),
            *(objective.text, "yes" if objective.is_otherwise_assessed else "no"),
        )
        for lecture in await _untested(ctx, filters)
        for objective in lecture.untested
    ]
    return csv_reply("untested-objectives", _HEADER, rows)


async def _untested(ctx: RequestContext[Deps], filters: ScopeFilter) -> list[UntestedLecture]:
    view, scope = await read_scope(ctx, filters, *lectures.KINDS)
    objectives = await lectures.objectives_by_lecture(ctx, view, scope)
    ended = {record.course.id: record.recorded_at for record in scope.records}
    async with ctx.work() as work:
        recorded = await assessments_in(work, {key: ended.get(key) for key in scope.courses})
    otherwise = {str(assessment.objective) for assessment in recorded}
    listed = []
    for lecture in lectures.in_teaching_order(view, scope, objectives):
        untested = [
            UntestedObjective(
                id=UUID(slo.id), text=slo.text, is_otherwise_assessed=slo.id in otherwise
            )
            for slo in objectives[lecture]
            if not slo.items
        ]
        if not untested:
            continue
        offered = scope.offerings[lecture.course]
        session = lectures.session_of(view, lecture)
        listed.append(
            UntestedLecture(
                id=UUID(lecture.session or lecture.course),
                course=Course.model_validate(offered.course._asdict()),
                session_title=session.title if session else None,
                week=session.week if session else None,
                date=lectures.day_of(session),
                is_current=not offered.record and offered.offering == offered.course.offering,
                objectives=len(objectives[lecture]),
                untested=untested,
            )
        )
    return listed

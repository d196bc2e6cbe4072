from fastapi import Response

from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_insights.deps import Deps
from journey_insights.graph.scope import ScopeQuery, read_scope
from journey_insights.graph.store import SESSIONS
from journey_insights.hours.schemas import TeachingHours
from journey_insights.hours.tally import CSV_HEADER, csv_rows, teaching_hours
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("reports")


@routes.get("/v1/hours", STAFF)
async def get_hours(filters: ScopeQuery, ctx: Context[Deps]) -> TeachingHours:
    """Of approved sessions, by method and by course. Those with no hours are counted apart."""
    return teaching_hours(*await read_scope(ctx, filters, SESSIONS))


@routes.get("/v1/exports/hours", STAFF, json=False, openapi=CSV_REPLY)
async def export_hours(filters: ScopeQuery, ctx: Context[Deps]) -> Response:
    return csv_reply("hours", CSV_HEADER, csv_rows(await get_hours(filters, ctx)))

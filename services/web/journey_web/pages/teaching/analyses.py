"""Item analyses, imported results, and the ids from other systems that attempts wait on."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_contracts.formatting import natural_order
from journey_runtime import found
from journey_runtime.http import ADMIN, STAFF
from journey_web.page_request import PageContext
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/analyses", STAFF)
async def list_analyses(ctx: PageContext) -> Response:
    return await ctx.page(
        "exams/analyses.html",
        analyses=Paginator(ctx).paged("/v1/item-analyses", **ctx.filters("course")),
        courses=ctx.api.course_codes(),
    )


@pages.get("/analyses/{exam:uuid}", STAFF)
async def show_analysis(exam: UUID, ctx: PageContext, link: UUID | None = None) -> Response:
    """Of one of our exams, or of one whose results were imported."""
    if link:
        return await _choose_question(ctx, link, f"/analyses/{exam}")
    api = ctx.api
    analysis, details = await asyncio.gather(
        api.find(f"/v1/item-analyses/{exam}"),
        api.find(f"/v1/exams/{exam}"),
    )
    if analysis is None and details is None:
        analysis = await api.get(f"/v1/item-analyses/{exam}")
    questions = {question["item"]: question for question in details["questions"]} if details else {}
    rows = [
        row | {"question": questions.get(row["item"])}
        for row in (analysis["items"] if analysis else ())
    ]
    rows.sort(key=lambda row: row["question"]["number"] if row["question"] else 0)
    listed = Paginator(ctx).of(rows)
    unnamed = [row for row in listed.rows if row["question"] is None]
    sat = await asyncio.gather(
        *(api.get(f"/v1/items/{row['item']}/versions/{row['item_version']}") for row in unnamed)
    )
    columns = [] if details else await api.all("/v1/outside-ids", exam=exam)
    columns.sort(key=lambda column: (column["target"] is not None, natural_order(column["name"])))
    return await ctx.page(
        "exams/analysis.html",
        exam=details,
        analysis=analysis,
        items=listed,
        stems={(item["id"], item["version"]): item["stem"] for item in sat},
        columns=Paginator(ctx, "columns").of(columns) if columns else None,
    )


@pages.get("/integrations/ids", ADMIN)
async def list_outside_ids(ctx: PageContext, link: UUID | None = None) -> Response:
    if link:
        return await _choose_question(ctx, link, "/integrations/ids")
    ids = await Paginator(ctx, size=10).paged("/v1/outside-ids", **ctx.filters("waiting", "kind"))
    has_students = any(outside["kind"] == "student" for outside in ids.rows)
    return await ctx.page(
        "school/outside-ids.html",
        ids=ids,
        students=ctx.api.names("/v1/people", role="student") if has_students else {},
        courses=ctx.api.course_codes(),
        systems=ctx.api.names("/v1/integrations"),
    )


async def _choose_question(ctx: PageContext, alias: UUID, back: str) -> Response:
    matches = await ctx.api.first("/v1/outside-ids", 1, id=alias, kind="item")
    outside = found(next(iter(matches), None), "outside id")
    return await ctx.page(
        "exams/link-question.html",
        outside=outside,
        back=back,
        items=Paginator(ctx, size=10).searched_by_api("/v1/items", course=outside["course"]),
        courses=ctx.api.course_codes(),
    )

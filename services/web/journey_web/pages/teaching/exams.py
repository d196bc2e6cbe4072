"""The exam builder and results, for faculty."""

import asyncio
from statistics import fmean
from uuid import UUID

from fastapi import Response

from journey_contracts.sittings import score_percent
from journey_runtime.http import STAFF
from journey_web.api import Json, PublicApi
from journey_web.page_request import PageContext
from journey_web.pages.student import has_closed
from journey_web.pages.teaching.courses import choose_course
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/exams", STAFF)
async def list_exams(ctx: PageContext) -> Response:
    return await ctx.page(
        "exams/list.html",
        exams=Paginator(ctx).paged("/v1/exams", **ctx.filters("course")),
        courses=ctx.api.course_codes(),
        has_closed=has_closed,
    )


@pages.get("/exams/new", STAFF)
async def choose_exam_course(ctx: PageContext) -> Response:
    return await choose_course(ctx, "New exam", "exams/new")


@pages.get("/courses/{course:uuid}/exams/new", STAFF)
async def show_exam_builder(course: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    objectives = api.names(f"/v1/courses/{course}/objectives", "text", status="approved")
    return await ctx.page(
        "exams/new.html", course=api.course(course), objectives=api.or_unavailable(objectives)
    )


@pages.get("/exams/{exam:uuid}", STAFF)
async def show_exam(exam: UUID, ctx: PageContext) -> Response:
    details = await ctx.api.get(f"/v1/exams/{exam}")
    return await ctx.page(
        "exams/exam.html",
        exam=details,
        listed=Paginator(ctx).of(details["questions"]),
        sections=_sections(ctx.api, details),
        terms=_terms(ctx.api, details),
    )


async def _sections(api: PublicApi, exam: Json) -> dict[str, str]:
    """The exam's own is always among them, or saving the form would open it to every section."""
    listed = await api.find(f"/v1/courses/{exam['course']}/sections")
    ids = {section["name"]: section["id"] for section in listed or ()}
    if (window := exam["publication"]) and window["section"]:
        ids[window["audience"]["section"]] = window["section"]
    return {key: name for name, key in ids.items()}


async def _terms(api: PublicApi, exam: Json) -> dict[str, str]:
    """By offering, newest first."""
    offerings, terms = await asyncio.gather(
        api.find(f"/v1/courses/{exam['course']}/offerings"),
        api.find("/v1/terms"),
    )
    names = {term["id"]: term["name"] for term in terms or ()}
    newest_first = sorted(offerings or (), key=lambda offering: -offering["number"])
    return {
        offering["id"]: names.get(offering["term"], f"Term {offering['number']}")
        for offering in newest_first
    }


@pages.get("/exams/{exam:uuid}/questions/{number:int}/swap", STAFF)
async def choose_other_item(exam: UUID, number: int, ctx: PageContext) -> Response:
    details = await ctx.api.get(f"/v1/exams/{exam}")
    items = Paginator(ctx).searched_by_api("/v1/items", course=details["course"], status="approved")
    return await ctx.page("exams/swap.html", exam=details, number=number, items=items)


@pages.get("/exams/{exam:uuid}/results", STAFF)
async def show_results(exam: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/exams/{exam}"
    details, results = await asyncio.gather(api.get(path), api.get(f"{path}/results", names=True))
    rows = [result | {"name": result["name"] or "A former student"} for result in results]
    scores = [row["score"] for row in rows if row["score"]]
    tenths = [min(int(score["percent"] // 10), 9) for score in scores]
    return await ctx.page(
        "exams/results.html",
        exam=details,
        results=Paginator(ctx).of(sorted(rows, key=lambda row: row["name"].casefold())),
        students=len(rows),
        finished=len(scores),
        mean=score_percent(fmean(score["share"] for score in scores)) if scores else None,
        histogram=[tenths.count(bar) for bar in range(10)],
    )

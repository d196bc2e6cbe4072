"""One page for each lecture, and the parts of it that its scripts fetch."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Json, PublicApi
from journey_web.lectures.sheet import load_sheet
from journey_web.lectures.source import load_source
from journey_web.page_request import PageContext
from journey_web.routes.pages import Pages

pages = Pages()

_MENTIONS_LISTED = 15


@pages.get("/documents/{document:uuid}", STAFF)
async def show_lecture(document: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/documents/{document}"
    details = await api.get(path)
    return await ctx.page(
        "lectures/lecture.html",
        document=details,
        sheet=load_sheet(ctx, details),
        source=load_source(ctx, document),
        course=api.course(details["course"]),
        staff=api.staff_names(),
        others=api.names(f"/v1/courses/{details['course']}/documents", "title"),
        term=_term_of(api, details) if details["kind"] == "syllabus" else None,
        versions=api.get(f"{path}/versions"),
    )


async def _term_of(api: PublicApi, document: Json) -> Json | None:
    course, terms = await asyncio.gather(api.course(document["course"]), api.find("/v1/terms"))
    return next((term for term in terms or () if term["id"] == course["term"]), None)


@pages.fragment("/documents/{document:uuid}/parts/source", STAFF)
async def show_source(document: UUID, ctx: PageContext) -> Response:
    source = load_source(ctx, document)
    return await ctx.page("lectures/source.html", document={"id": document}, source=source)


@pages.fragment("/documents/{document:uuid}/parts/mentions", STAFF)
async def list_mentions(document: UUID, ctx: PageContext) -> Response:
    path = f"/v1/documents/{document}/mentions"
    return await ctx.page(
        "lectures/mentions.html",
        document={"id": document},
        mentions=ctx.api.get(path, q=ctx.param("q"), limit=_MENTIONS_LISTED),
    )


@pages.fragment("/documents/{document:uuid}/parts/concepts/{concept:uuid}", STAFF)
async def edit_concept(document: UUID, concept: UUID, ctx: PageContext) -> Response:
    return await ctx.page(
        "lectures/edit-concept.html",
        concept=ctx.api.get(f"/v1/concepts/{concept}"),
        others=ctx.api.get(f"/v1/documents/{document}/concepts"),
    )

"""A document's slides, and one of them beside its passages. Citations lead here."""

import re
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Json
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()

_SLIDES_LISTED = 60


def cited_chunk(ctx: PageContext) -> str | None:
    try:
        return str(UUID(ctx.param("passage") or ""))
    except ValueError:
        return None


def chosen_number(ctx: PageContext, slides: list[Json], chunk: str | None) -> int | None:
    if chunk:
        return next((slide["number"] for slide in slides if chunk in slide["chunks"]), None)
    number = ctx.param("slide") or ""
    return int(number) if re.fullmatch("[0-9]{1,6}", number) else None


@pages.get("/documents/{document:uuid}/slides", STAFF)
async def show_slides(document: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    path = f"/v1/documents/{document}"
    details = await api.get(path)
    if chunk := cited_chunk(ctx):
        deck = await api.optional(api.get(f"{path}/slides", chunk=chunk))
        if deck is None or deck["unit"] is None:
            return redirect(f"/documents/{document}", passage=chunk)
    else:
        deck = await api.get(f"{path}/slides", version=ctx.param("version"))
    number = chosen_number(ctx, deck["slides"], chunk)
    version = deck["version"]
    return await ctx.page(
        "courses/slides.html",
        document=details,
        course=api.course(details["course"]),
        deck=deck,
        listed=Paginator(ctx, size=_SLIDES_LISTED).of(deck["slides"]),
        slide=api.get(f"{path}/slides/{number}", version=version) if number else None,
        cited=chunk,
        quotes=ctx.request.query_params.getlist("quote"),
        in_version={} if deck["in_use"] else {"version": version},
    )

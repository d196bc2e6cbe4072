"""A course as it was when a term ended. Nothing here can be changed."""

import asyncio
from typing import Any
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Json
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()
_TERM = "/courses/{course:uuid}/terms/{offering:uuid}"


class _Term:
    def __init__(self, ctx: PageContext, course: UUID, offering: UUID) -> None:
        self._api = ctx.api
        self._path = f"/v1/courses/{course}"
        self._offering = offering

    async def record(self) -> Json:
        return dict(await self._api.get(f"{self._path}/offerings/{self._offering}/record"))

    async def get(self, part: str) -> Any:
        return await self._api.get(f"{self._path}/{part}", offering=self._offering)

    async def approved(self, part: str) -> list[Json]:
        path = f"{self._path}/{part}"
        return await self._api.all(path, offering=self._offering, status="approved")


async def page_if_ended(ctx: PageContext, course: UUID, kind: str, key: UUID) -> Response | None:
    """For a link to an ILO or an objective that is not the present term's."""
    path = f"/v1/courses/{course}"
    outcome, details = await asyncio.gather(ctx.api.get(f"{path}/{kind}/{key}"), ctx.api.get(path))
    if outcome["offering"] == details["offering"]:
        return None
    return redirect(f"/courses/{course}/terms/{outcome['offering']}/{kind}/{key}")


@pages.get(_TERM, STAFF)
async def show_term(course: UUID, offering: UUID, ctx: PageContext) -> Response:
    term = _Term(ctx, course, offering)
    return await ctx.page(
        "past_terms/structure.html",
        record=term.record(),
        sessions=Paginator(ctx).fetched(term.approved("sessions")),
        sections=term.get("sections"),
        instructors=ctx.api.instructor_names(),
    )


@pages.get(f"{_TERM}/materials", STAFF)
async def list_term_materials(course: UUID, offering: UUID, ctx: PageContext) -> Response:
    record = await _Term(ctx, course, offering).record()
    return await ctx.page(
        "past_terms/materials.html",
        record=record,
        documents=Paginator(ctx).of(record["documents"]),
        concepts=Paginator(ctx, "concepts-").of(record["concepts"]),
    )


@pages.get(f"{_TERM}/objectives", STAFF)
async def list_term_objectives(course: UUID, offering: UUID, ctx: PageContext) -> Response:
    term = _Term(ctx, course, offering)
    session = ctx.param("session")
    objectives = await term.approved("objectives")
    return await ctx.page(
        "past_terms/objectives.html",
        record=term.record(),
        objectives=Paginator(ctx).of(
            slo for slo in objectives if session in (None, slo["session"])
        ),
        sessions=term.approved("sessions"),
        outcomes=term.get("ilos"),
    )


@pages.get(f"{_TERM}/objectives/{{objective:uuid}}", STAFF)
async def show_term_objective(
    course: UUID, offering: UUID, objective: UUID, ctx: PageContext
) -> Response:
    term = _Term(ctx, course, offering)
    record = await term.record()
    assessments = f"/v1/courses/{course}/assessments"
    return await ctx.page(
        "past_terms/objective.html",
        record=record,
        objective=term.get(f"objectives/{objective}"),
        chain=ctx.api.get(f"/v1/chains/objective/{objective}", offering=offering),
        assessments=ctx.api.get(assessments, objective=objective, as_of=record["recorded_at"]),
    )


@pages.get(f"{_TERM}/ilos", STAFF)
async def list_term_ilos(course: UUID, offering: UUID, ctx: PageContext) -> Response:
    term = _Term(ctx, course, offering)
    ilos = Paginator(ctx).fetched(term.get("ilo-mappings"))
    return await ctx.page("past_terms/ilos.html", record=term.record(), ilos=ilos)


@pages.get(f"{_TERM}/ilos/{{ilo:uuid}}", STAFF)
async def show_term_ilo(course: UUID, offering: UUID, ilo: UUID, ctx: PageContext) -> Response:
    term = _Term(ctx, course, offering)
    return await ctx.page(
        "past_terms/ilo.html",
        record=term.record(),
        ilo=term.get(f"ilos/{ilo}"),
        chain=ctx.api.get(f"/v1/chains/ilo/{ilo}", offering=offering),
    )

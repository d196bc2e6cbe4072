"""A course as it was when a term ended. Nothing here can be changed."""

import asyncio
from typing import Any
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Json
from journey_web.listing import Lists
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()
_TERM = "/courses/{course:uuid}/terms/{offering:uuid}"


class _Term:
    def __init__(self, visit: PageVisit, course: UUID, offering: UUID) -> None:
        self._api = visit.api
        self._path = f"/v1/courses/{course}"
        self._offering = offering

    async def record(self) -> Json:
        return dict(await self._api.get(f"{self._path}/offerings/{self._offering}/record"))

    async def get(self, part: str) -> Any:
        return await self._api.get(f"{self._path}/{part}", offering=self._offering)

    async def approved(self, part: str) -> list[Json]:
        path = f"{self._path}/{part}"
        return await self._api.all(path, offering=self._offering, status="approved")


async def page_if_ended(visit: PageVisit, course: UUID, kind: str, key: UUID) -> Response | None:
    """For a link to an ILO or an objective that is not the present term's."""
    path = f"/v1/courses/{course}"
    held, details = await asyncio.gather(visit.api.get(f"{path}/{kind}/{key}"), visit.api.get(path))
    if held["offering"] == details["offering"]:
        return None
    return go_to(f"/courses/{course}/terms/{held['offering']}/{kind}/{key}")


@pages.get(_TERM, STAFF)
async def show_term(course: UUID, offering: UUID, visit: Visit) -> Response:
    term = _Term(visit, course, offering)
    return await visit.page(
        "past/structure.html",
        record=term.record(),
        sessions=Lists(visit).fetched(term.approved("sessions")),
        sections=term.get("sections"),
    )


@pages.get(f"{_TERM}/materials", STAFF)
async def list_term_materials(course: UUID, offering: UUID, visit: Visit) -> Response:
    record = await _Term(visit, course, offering).record()
    return await visit.page(
        "past/materials.html",
        record=record,
        documents=Lists(visit).of(record["documents"]),
        concepts=Lists(visit, "concepts-").of(record["concepts"]),
    )


@pages.get(f"{_TERM}/objectives", STAFF)
async def list_term_objectives(course: UUID, offering: UUID, visit: Visit) -> Response:
    term = _Term(visit, course, offering)
    session = visit.asked("session")
    objectives = await term.approved("objectives")
    return await visit.page(
        "past/objectives.html",
        record=term.record(),
        objectives=Lists(visit).of(slo for slo in objectives if session in (None, slo["session"])),
        sessions=term.approved("sessions"),
        outcomes=term.get("ilos"),
    )


@pages.get(f"{_TERM}/objectives/{{objective:uuid}}", STAFF)
async def show_term_objective(
    course: UUID, offering: UUID, objective: UUID, visit: Visit
) -> Response:
    term = _Term(visit, course, offering)
    record = await term.record()
    assessments = f"/v1/courses/{course}/assessments"
    return await visit.page(
        "past/objective.html",
        record=record,
        objective=term.get(f"objectives/{objective}"),
        chain=visit.api.get(f"/v1/chains/objective/{objective}", offering=offering),
        assessments=visit.api.get(assessments, objective=objective, as_of=record["recorded_at"]),
    )


@pages.get(f"{_TERM}/ilos", STAFF)
async def list_term_ilos(course: UUID, offering: UUID, visit: Visit) -> Response:
    term = _Term(visit, course, offering)
    ilos = Lists(visit).fetched(term.get("ilo-mappings"))
    return await visit.page("past/ilos.html", record=term.record(), ilos=ilos)


@pages.get(f"{_TERM}/ilos/{{ilo:uuid}}", STAFF)
async def show_term_ilo(course: UUID, offering: UUID, ilo: UUID, visit: Visit) -> Response:
    term = _Term(visit, course, offering)
    return await visit.page(
        "past/ilo.html",
        record=term.record(),
        ilo=term.get(f"ilos/{ilo}"),
        chain=visit.api.get(f"/v1/chains/ilo/{ilo}", offering=offering),
    )

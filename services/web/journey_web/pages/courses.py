"""A course's structure, materials and settings."""

import asyncio
from datetime import UTC, datetime
from urllib.parse import quote
from uuid import UUID

from fastapi import Response

from journey_contracts.roles import Role
from journey_runtime.http import MEMBER, STAFF
from journey_web.api import Json
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit

pages = Pages()


@pages.get("/courses", MEMBER)
async def list_courses(visit: Visit) -> Response:
    api = visit.api
    return await visit.page(
        "courses/list.html",
        courses=Lists(visit).paged("/v1/courses"),
        terms=api.get("/v1/terms"),
        units=api.get("/v1/units"),
    )


@pages.get("/courses/{course:uuid}", MEMBER)
async def show_course(course: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/courses/{course}"
    if visit.caller.role is Role.STUDENT:
        rollups = api.get(f"/v1/students/{visit.caller.sub}/rollups", by="objective", course=course)
        outcomes, objectives = await asyncio.gather(api.get(f"{path}/ilos"), api.if_there(rollups))
        return await visit.page(
            "studying/course.html",
            course=outcomes["course"],
            ilos=Lists(visit, "ilos-").of(outcomes["ilos"]),
            objectives=Lists(visit).of(objectives or ()),
        )
    sessions = await api.all(f"{path}/sessions")
    sessions.sort(key=lambda it: (it["week"] is None, it["week"] or 0, it["date"] or ""))
    return await visit.page(
        "courses/structure.html",
        staff=visit.api.staff_names(),
        course=api.get(path),
        sessions=Lists(visit).of(it for it in sessions if it["status"] != "rejected"),
        sections=api.get(f"{path}/sections"),
    )


@pages.get("/courses/{course:uuid}/materials", STAFF)
async def list_materials(course: UUID, visit: Visit) -> Response:
    documents = await visit.api.all(f"/v1/courses/{course}/documents")
    documents.sort(key=lambda it: it["created_at"], reverse=True)
    return await visit.page(
        "courses/materials.html",
        course=visit.api.get(f"/v1/courses/{course}"),
        documents=Lists(visit, size=10).of(documents),
    )


async def _cited_passage(visit: Visit, path: str) -> list[Json] | None:
    """Empty if a citation has led here, and its passage has gone."""
    try:
        chunk = UUID(visit.asked("passage") or "")
    except ValueError:
        return None
    return await visit.api.first(f"{path}/chunks", 1, chunk=[str(chunk)])


@pages.get("/documents/{document:uuid}", STAFF)
async def show_document(document: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/documents/{document}"
    held = await api.get(path)
    course = f"/v1/courses/{held['course']}"
    return await visit.page(
        "courses/document.html",
        document=held,
        course=api.get(course),
        chunks=Lists(visit, size=10).paged(f"{path}/chunks"),
        cited=_cited_passage(visit, path),
        others=api.names(f"{course}/documents", "title"),
        versions=api.get(f"{path}/versions"),
        placing=api.get(f"{course}/placements/{document}"),
        counts=api.get("/v1/review/counts", document=document),
        sessions=api.names(f"{course}/sessions", "title", status="approved"),
    )


@pages.get("/courses/{course:uuid}/settings", STAFF)
async def show_course_settings(course: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/courses/{course}"
    return await visit.page(
        "courses/settings.html",
        course=api.get(path),
        terms=api.get("/v1/terms"),
        units=api.get("/v1/units"),
        offerings=api.get(f"{path}/offerings"),
        next_terms=api.get(f"{path}/next-terms"),
        faculty=api.all("/v1/people", role="faculty"),
        exam_dates=api.get(f"{path}/exam-dates"),
        exams_to_come=_exams_to_come(visit, course),
        today=datetime.now(visit.caller.zone).date().isoformat(),
    )


async def _exams_to_come(visit: Visit, course: UUID) -> list[Json]:
    """Those that are published and have not closed, the oldest first."""
    now = datetime.now(UTC)
    exams = await visit.api.if_there(visit.api.all("/v1/exams", course=course))
    return [
        exam
        for exam in reversed(exams or ())
        if exam["publication"] and datetime.fromisoformat(exam["publication"]["closes_at"]) > now
    ]


@pages.get("/search", STAFF)
async def search_passages(visit: Visit) -> Response:
    query, concept = visit.filters("q", "course"), quote(visit.asked("teaching") or "", safe="")
    return await visit.page(
        "courses/search.html",
        found=visit.api.get("/v1/search", **query, limit=20) if "q" in query else None,
        courses=visit.api.course_codes(),
        concept=visit.api.get(f"/v1/concepts/{concept}") if concept else None,
    )

"""The exam builder and results, for faculty."""

import asyncio
from statistics import fmean
from uuid import UUID

from fastapi import Response

from journey_contracts.sittings import score_percent
from journey_runtime.http import STAFF
from journey_web.api import Api, Json
from journey_web.listing import Lists
from journey_web.pages.studying import has_closed
from journey_web.visits import Pages, Visit, go_to

pages = Pages()


@pages.get("/exams", STAFF)
async def list_exams(visit: Visit) -> Response:
    return await visit.page(
        "exams/list.html",
        exams=Lists(visit).paged("/v1/exams", **visit.filters("course")),
        courses=visit.api.course_codes(),
        has_closed=has_closed,
    )


@pages.get("/exams/new", STAFF)
async def choose_exam_course(visit: Visit) -> Response:
    courses = await visit.api.all("/v1/courses")
    if len(courses) == 1:
        return go_to(f"/courses/{courses[0]['id']}/exams/new")
    listed = Lists(visit).of(courses)
    return await visit.page("courses/choose.html", courses=listed, goal="New exam", to="exams/new")


@pages.get("/courses/{course:uuid}/exams/new", STAFF)
async def show_exam_builder(course: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/courses/{course}"
    return await visit.page(
        "exams/new.html",
        course=api.get(path),
        objectives=api.names(f"{path}/objectives", "text", status="approved"),
    )


@pages.get("/exams/{exam:uuid}", STAFF)
async def show_exam(exam: UUID, visit: Visit) -> Response:
    api = visit.api
    held = await api.get(f"/v1/exams/{exam}")
    return await visit.page(
        "exams/exam.html",
        exam=held,
        listed=Lists(visit).of(held["questions"]),
        sections=_sections(api, held),
        terms=_terms(api, held),
    )


async def _sections(api: Api, exam: Json) -> dict[str, str]:
    """The exam's own is always among them, or saving the form would open it to every section."""
    listed = await api.if_there(api.get(f"/v1/courses/{exam['course']}/sections"))
    ids = {section["name"]: section["id"] for section in listed or ()}
    if (window := exam["publication"]) and window["section"]:
        ids[window["audience"]["section"]] = window["section"]
    return {key: name for name, key in ids.items()}


async def _terms(api: Api, exam: Json) -> dict[str, str]:
    """By offering, newest first."""
    offerings, terms = await asyncio.gather(
        api.if_there(api.get(f"/v1/courses/{exam['course']}/offerings")),
        api.if_there(api.get("/v1/terms")),
    )
    names = {term["id"]: term["name"] for term in terms or ()}
    newest_first = sorted(offerings or (), key=lambda offering: -offering["number"])
    return {it["id"]: names.get(it["term"], f"Term {it['number']}") for it in newest_first}


@pages.get("/exams/{exam:uuid}/questions/{number:int}/swap", STAFF)
async def choose_other_item(exam: UUID, number: int, visit: Visit) -> Response:
    held = await visit.api.get(f"/v1/exams/{exam}")
    items = Lists(visit).searched_by_api("/v1/items", course=held["course"], status="approved")
    return await visit.page("exams/swap.html", exam=held, number=number, items=items)


@pages.get("/exams/{exam:uuid}/results", STAFF)
async def show_results(exam: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/exams/{exam}"
    held, results = await asyncio.gather(api.get(path), api.get(f"{path}/results", names=True))
    rows = [each | {"name": each["name"] or "A former student"} for each in results]
    scores = [row["score"] for row in rows if row["score"]]
    tenths = [min(int(score["percent"] // 10), 9) for score in scores]
    return await visit.page(
        "exams/results.html",
        exam=held,
        results=Lists(visit).of(sorted(rows, key=lambda it: it["name"].casefold())),
        students=len(rows),
        finished=len(scores),
        mean=score_percent(fmean(score["share"] for score in scores)) if scores else None,
        histogram=[tenths.count(bar) for bar in range(10)],
    )

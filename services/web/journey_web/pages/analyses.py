"""Item analyses, imported results, and the ids from other systems that attempts wait on."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_contracts.formatting import natural_order
from journey_runtime import found
from journey_runtime.http import ADMIN, STAFF
from journey_web.listing import Lists
from journey_web.visits import Pages, PageVisit, Visit

pages = Pages()


@pages.get("/analyses", STAFF)
async def list_analyses(visit: Visit) -> Response:
    return await visit.page(
        "exams/analyses.html",
        analyses=Lists(visit).paged("/v1/item-analyses", **visit.filters("course")),
        courses=visit.api.course_codes(),
    )


@pages.get("/analyses/{exam:uuid}", STAFF)
async def show_analysis(exam: UUID, visit: Visit, link: UUID | None = None) -> Response:
    """Of one of our exams, or of one whose results were imported."""
    if link:
        return await _choose_question(visit, link, f"/analyses/{exam}")
    api = visit.api
    analysis, held = await asyncio.gather(
        api.if_there(api.get(f"/v1/item-analyses/{exam}")),
        api.if_there(api.get(f"/v1/exams/{exam}")),
    )
    if analysis is None and held is None:
        analysis = await api.get(f"/v1/item-analyses/{exam}")
    questions = {question["item"]: question for question in held["questions"]} if held else {}
    rows = [
        row | {"question": questions.get(row["item"])}
        for row in (analysis["items"] if analysis else ())
    ]
    rows.sort(key=lambda row: row["question"]["number"] if row["question"] else 0)
    listed = Lists(visit).of(rows)
    unnamed = [row for row in listed.rows if row["question"] is None]
    sat = await asyncio.gather(
        *(api.get(f"/v1/items/{row['item']}/versions/{row['item_version']}") for row in unnamed)
    )
    columns = [] if held else await api.all("/v1/outside-ids", exam=exam)
    columns.sort(key=lambda column: (column["target"] is not None, natural_order(column["name"])))
    return await visit.page(
        "exams/analysis.html",
        exam=held,
        analysis=analysis,
        items=listed,
        stems={(item["id"], item["version"]): item["stem"] for item in sat},
        columns=Lists(visit, "columns").of(columns) if columns else None,
    )


@pages.get("/integrations/ids", ADMIN)
async def list_outside_ids(visit: Visit, link: UUID | None = None) -> Response:
    if link:
        return await _choose_question(visit, link, "/integrations/ids")
    api = visit.api
    ids = await Lists(visit, size=10).paged("/v1/outside-ids", **visit.filters("waiting", "kind"))
    has_students = any(outside["kind"] == "student" for outside in ids.rows)
    return await visit.page(
        "school/outside-ids.html",
        ids=ids,
        students=api.names("/v1/people", role="student") if has_students else {},
        courses=api.course_codes(),
        systems=api.names("/v1/integrations"),
    )


async def _choose_question(visit: PageVisit, alias: UUID, back: str) -> Response:
    matches = await visit.api.first("/v1/outside-ids", 1, id=alias, kind="item")
    outside = found(next(iter(matches), None), "outside id")
    return await visit.page(
        "exams/link-question.html",
        outside=outside,
        back=back,
        items=Lists(visit, size=10).searched_by_api("/v1/items", course=outside["course"]),
        courses=visit.api.course_codes(),
    )

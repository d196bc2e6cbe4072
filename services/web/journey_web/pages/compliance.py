"""Frameworks, how far the school covers them, and reports."""

from fastapi import Response

from journey_contracts.courses import MappedFramework
from journey_runtime import not_found
from journey_runtime.http import ADMIN, STAFF
from journey_web.listing import Lists
from journey_web.pages.coverage import scope_of, scope_parts
from journey_web.visits import Pages, PageVisit, Visit

pages = Pages()

_MAPPED = [str(each) for each in MappedFramework]


def _framework(visit: PageVisit) -> str:
    framework = visit.asked("framework") or MappedFramework.LCME
    if framework not in _MAPPED:
        raise not_found("framework")
    return str(framework)


@pages.get("/compliance", STAFF)
async def show_compliance(visit: Visit) -> Response:
    api, framework, colour = visit.api, _framework(visit), visit.asked("colour")
    asked = scope_of(visit) | visit.filters("edition")
    view = await api.if_there(api.get(f"/v1/compliance/{framework}", **asked))
    entries = [
        each
        for each in (view["entries"] if view else ())
        if (each["colour"] == colour if colour else each["colour"] != "apart")
    ]
    return await visit.page(
        "compliance/view.html",
        framework=framework,
        frameworks=_MAPPED,
        view=view,
        entries=Lists(visit).of(entries),
        **scope_parts(visit),
    )


@pages.get("/compliance/evidence", STAFF)
async def show_evidence(visit: Visit) -> Response:
    framework, asked = _framework(visit), scope_of(visit) | visit.filters("code", "edition")
    evidence = await visit.api.get(f"/v1/compliance/{framework}/evidence", **asked)
    return await visit.page(
        "compliance/evidence.html",
        framework=framework,
        scope=scope_of(visit),
        evidence=evidence,
        ilos=Lists(visit, size=5).of(evidence["ilos"]),
    )


@pages.get("/reports", STAFF)
async def list_reports(visit: Visit) -> Response:
    return await visit.page(
        "compliance/reports.html",
        reports=Lists(visit).paged("/v1/reports"),
        frameworks=_MAPPED,
        **scope_parts(visit),
    )


@pages.get("/frameworks", ADMIN)
async def list_frameworks(visit: Visit) -> Response:
    frameworks = Lists(visit).fetched(visit.api.get("/v1/frameworks"))
    return await visit.page("compliance/frameworks.html", frameworks=frameworks)


@pages.get("/frameworks/{framework}", ADMIN)
async def show_framework(framework: str, visit: Visit) -> Response:
    if not framework.isalpha():
        raise not_found("framework")
    api, path = visit.api, f"/v1/frameworks/{framework}"
    edition = await api.get(path)
    return await visit.page(
        "compliance/framework.html",
        edition=edition,
        entries=Lists(visit).of(edition["entries"]),
        is_mapped=framework in _MAPPED,
        stranded=api.get(f"{path}/stranded") if framework in _MAPPED else [],
    )

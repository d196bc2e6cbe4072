"""Whether the school's data is whole, and the models that work on it."""

from fastapi import Response

from journey_runtime.http import ADMIN, ANY_ADMIN
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit

pages = Pages()


@pages.get("/integrity", ADMIN)
async def list_findings(visit: Visit) -> Response:
    api = visit.api
    return await visit.page(
        "integrity/findings.html",
        findings=Lists(visit).searched_by_api("/v1/findings", **visit.filters("rule", "course")),
        scans=api.first("/v1/scans", 5),
        courses=api.course_codes(),
    )


@pages.get("/integrity/sync", ADMIN)
async def show_sync(visit: Visit) -> Response:
    owners = Lists(visit).fetched(visit.api.get("/v1/graph/sync"))
    return await visit.page("integrity/sync.html", owners=owners)


@pages.get("/integrity/dead-letters", ANY_ADMIN)
async def list_dead_letters(visit: Visit) -> Response:
    letters = Lists(visit).fetched(visit.api.get("/v1/dead-letters"))
    return await visit.page("integrity/dead-letters.html", letters=letters)


@pages.get("/integrity/models", ADMIN)
async def show_models(visit: Visit) -> Response:
    api = visit.api
    paths = {
        "fit": "mastery-model",
        "warning": "early-warning",
        "hetionet": "hetionet",
        "golden": "golden-set",
        "groundings": "groundings",
    }
    return await visit.page(
        "integrity/models.html",
        generated=api.if_there(api.first("/v1/items", 100, status="approved", imported=False)),
        **{name: api.if_there(api.get(f"/v1/{path}")) for name, path in paths.items()},
    )

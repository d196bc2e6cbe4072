"""What an admin runs: the hierarchy, spending and integrations."""

from collections import defaultdict
from collections.abc import Iterator

from fastapi import Response

from journey_runtime.http import ADMIN
from journey_web.api import Json
from journey_web.listing import Lists
from journey_web.visits import Pages, Visit

pages = Pages()


@pages.get("/hierarchy", ADMIN)
async def show_hierarchy(visit: Visit) -> Response:
    units = await visit.api.get("/v1/units")
    under = defaultdict(list)
    for each in units:
        under[each["parent"]].append(each)
    return await visit.page(
        "school/hierarchy.html",
        units=units,
        tree=Lists(visit, size=50).of(_in_order(under, None, 0)),
        terms=Lists(visit, "terms-").fetched(visit.api.get("/v1/terms")),
        courses=visit.api.all("/v1/courses"),
    )


def _in_order(
    under: dict[str | None, list[Json]], parent: str | None, depth: int
) -> Iterator[Json]:
    for each in under.get(parent, ()):
        yield each | {"depth": depth}
        yield from _in_order(under, each["id"], depth + 1)


@pages.get("/spending", ADMIN)
async def show_spending(visit: Visit) -> Response:
    spending = Lists(visit).fetched(visit.api.get("/v1/spending"))
    return await visit.page(
        "school/spending.html", spending=spending, budget=visit.api.get("/v1/budget")
    )


@pages.get("/integrations", ADMIN)
async def list_integrations(visit: Visit) -> Response:
    integrations = Lists(visit).paged("/v1/integrations")
    return await visit.page("school/integrations.html", integrations=integrations)


@pages.get("/integrations/sign-in", ADMIN)
async def show_ways_in(visit: Visit) -> Response:
    api = visit.api
    return await visit.page(
        "school/ways-in.html",
        provider=api.if_there(api.get("/v1/sign-in-provider")),
        domains=api.get("/v1/registration-domains"),
        url=visit.session.public_url,
    )

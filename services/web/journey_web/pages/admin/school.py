"""What an admin runs: the school's name and time zone, its hierarchy, spending and integrations."""

from collections.abc import Iterator
from functools import cache
from zoneinfo import available_timezones

from fastapi import Response
from more_itertools import map_reduce

from journey_runtime.http import ADMIN
from journey_web.api import Json
from journey_web.page_request import PageContext
from journey_web.pagination import Paginator
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/hierarchy", ADMIN)
async def show_hierarchy(ctx: PageContext) -> Response:
    units = await ctx.api.get("/v1/units")
    under = map_reduce(units, lambda unit: unit["parent"])
    return await ctx.page(
        "school/hierarchy.html",
        units=units,
        tree=Paginator(ctx, size=50).of(_in_order(under, None, 0)),
        terms=Paginator(ctx, "terms-").whole("/v1/terms"),
        courses=ctx.api.all("/v1/courses"),
    )


def _in_order(
    under: dict[str | None, list[Json]], parent: str | None, depth: int
) -> Iterator[Json]:
    for unit in under.get(parent, ()):
        yield unit | {"depth": depth}
        yield from _in_order(under, unit["id"], depth + 1)


@pages.get("/spending", ADMIN)
async def show_spending(ctx: PageContext) -> Response:
    spending = Paginator(ctx).whole("/v1/spending")
    return await ctx.page(
        "school/spending.html", spending=spending, budget=ctx.api.get("/v1/budget")
    )


@pages.get("/integrations", ADMIN)
async def list_integrations(ctx: PageContext) -> Response:
    integrations = Paginator(ctx).paged("/v1/integrations")
    return await ctx.page("school/integrations.html", integrations=integrations)


@pages.get("/integrations/sign-in", ADMIN)
async def show_sign_in_methods(ctx: PageContext) -> Response:
    return await ctx.page(
        "school/sign-in-methods.html",
        provider=ctx.api.find("/v1/sign-in-provider"),
        domains=ctx.api.get("/v1/registration-domains"),
        url=ctx.session.public_url,
    )


@cache
def _time_zones() -> dict[str, str]:
    by_city = (name for name in available_timezones() if "/" in name and "Etc/" not in name)
    return {name: name.replace("_", " ") for name in ["UTC", *sorted(by_city)]}


@pages.get("/school", ADMIN)
async def show_school(ctx: PageContext) -> Response:
    school = await ctx.api.get("/v1/school")
    chosen = {school["time_zone"]: school["time_zone"]} if school["time_zone"] else {}
    return await ctx.page("school/school.html", school=school, zones=chosen | _time_zones())

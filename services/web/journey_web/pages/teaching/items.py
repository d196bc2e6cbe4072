import math
from itertools import pairwise
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Json, PublicApi
from journey_web.page_request import PageContext
from journey_web.pagination import Paginator
from journey_web.passages import with_passages
from journey_web.routes.pages import Pages

pages = Pages()

_FILTERS = (
    *("course", "status", "use", "bloom", "concept", "objective", "flagged", "imported_in"),
    *("tag", "case"),
)
_NEEDS = {
    "key": {"needs_key": "true"},
    "concept": {"needs_concept": "true"},
    "checking": {"remarked": "true"},
}
_PARTS = "vignette", "lead_in", "options", "rationale", "images", "case"


@pages.get("/items", STAFF)
async def list_items(ctx: PageContext) -> Response:
    filters = ctx.filters(*_FILTERS) | _NEEDS.get(ctx.param("needs") or "", {})
    return await ctx.page(
        "items/bank.html",
        items=Paginator(ctx).searched_by_api("/v1/items", **filters),
        filters=filters | ctx.filters("q"),
        courses=ctx.api.course_codes(),
    )


async def _course_menu(ctx: PageContext) -> dict[str, str]:
    return {course["id"]: course["code"] for course in await ctx.api.courses(ctx.caller.courses)}


@pages.get("/items/import", STAFF)
async def show_item_import(ctx: PageContext) -> Response:
    return await ctx.page("items/import.html", courses=_course_menu(ctx))


@pages.get("/items/new", STAFF)
async def show_new_item(ctx: PageContext, case_of: UUID | None = None) -> Response:
    return await ctx.page(
        "items/new.html",
        courses=_course_menu(ctx),
        sibling=case_of and ctx.api.get(f"/v1/items/{case_of}"),
    )


@pages.fragment("/items/{item:uuid}/versions/{version:int}", STAFF)
async def show_question(item: UUID, version: int, ctx: PageContext) -> Response:
    question = await ctx.api.get(f"/v1/items/{item}/versions/{version}")
    return await ctx.page("items/keyed.html", question=question, course=question["course"])


@pages.get("/items/{item:uuid}", STAFF)
async def show_item(
    item: UUID, ctx: PageContext, offering: UUID | None = None, objective: UUID | None = None
) -> Response:
    """`offering` and `objective` are those of an ended term that the reader came from."""
    api = ctx.api
    path = f"/v1/items/{item}"
    versions = sorted(await api.get(f"{path}/versions"), key=lambda version: version["version"])
    wanted = [version for version in versions if str(version["version"]) == ctx.param("version")]
    shown = (wanted or versions)[-1]
    course = f"/v1/courses/{shown['course']}"
    statistics = await api.find(f"{path}/statistics") or []
    of_version = next((row for row in statistics if row["item_version"] == shown["version"]), None)
    past_chain = f"/courses/{shown['course']}/terms/{offering}/objectives/{objective}"
    return await ctx.page(
        "items/item.html",
        item=shown,
        past_chain=offering and objective and past_chain,
        versions=versions,
        siblings=_on_the_same_case(api, shown),
        changes={new["version"]: _changed(old, new) for old, new in pairwise(versions)},
        earlier={new["version"]: old for old, new in pairwise(versions)},
        manages=ctx.caller.manages(UUID(shown["course"])),
        statistics=of_version,
        changed=api.find(f"{path}/changed-keys"),
        uses=api.find("/v1/exam-questions", item=item),
        curve=_curve(of_version) if of_version and of_version["a"] is not None else None,
        passages=with_passages(api, shown["sources"]),
        comments=api.get(f"{path}/comments"),
        chain=api.find(f"/v1/chains/item/{item}"),
        objectives=api.or_unavailable(api.names(f"{course}/objectives", "text", status="approved")),
        staff=api.staff_names(),
    )


async def _on_the_same_case(api: PublicApi, item: Json) -> list[Json]:
    listed = await api.all("/v1/items", case=item["case"]["id"]) if item.get("case") else []
    return sorted(listed, key=lambda sibling: sibling["case"]["position"])


def _changed(old: Json, new: Json) -> list[str]:
    def differs(name: str) -> bool:
        return old.get(name) != new.get(name)

    return [part for part in _PARTS if differs(part) or differs(f"rich_{part}")]


def _curve(statistics: Json) -> list[tuple[float, float]]:
    """The chance of a right answer at each ability from -3 to 3."""
    slope = statistics["a"]
    difficulty = statistics["b"]
    across = [step / 30 for step in range(31)]
    return [
        (share, 0.5 + 0.5 * math.tanh(slope * (6 * share - 3 - difficulty) / 2)) for share in across
    ]

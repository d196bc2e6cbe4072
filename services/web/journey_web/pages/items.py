import math
from itertools import pairwise
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Api, Json
from journey_web.listing import Lists
from journey_web.sources import with_passages
from journey_web.visits import Pages, Visit

pages = Pages()

_FILTERS = (
    *("course", "status", "use", "bloom", "concept", "objective", "flagged", "imported_in"),
    *("tag", "case"),
)
_NEEDS = {"key": {"needs_key": "true"}, "checking": {"remarked": "true"}}
_PARTS = "vignette", "lead_in", "options", "rationale", "images", "case"


@pages.get("/items", STAFF)
async def list_items(visit: Visit) -> Response:
    filters = visit.filters(*_FILTERS) | _NEEDS.get(visit.asked("needs") or "", {})
    return await visit.page(
        "items/bank.html",
        items=Lists(visit).searched_by_api("/v1/items", **filters),
        filters=filters | visit.filters("q"),
        courses=visit.api.course_codes(),
    )


@pages.get("/items/import", STAFF)
async def show_item_import(visit: Visit) -> Response:
    return await visit.page("items/import.html", courses=visit.api.course_codes())


@pages.get("/items/new", STAFF)
async def show_new_item(visit: Visit, case_of: UUID | None = None) -> Response:
    return await visit.page(
        "items/new.html",
        courses=visit.api.course_codes(),
        sibling=case_of and visit.api.get(f"/v1/items/{case_of}"),
    )


@pages.fragment("/items/{item:uuid}/versions/{version:int}", STAFF)
async def show_question(item: UUID, version: int, visit: Visit) -> Response:
    held = await visit.api.get(f"/v1/items/{item}/versions/{version}")
    return await visit.page("items/keyed.html", question=held, course=held["course"])


@pages.get("/items/{item:uuid}", STAFF)
async def show_item(
    item: UUID, visit: Visit, offering: UUID | None = None, objective: UUID | None = None
) -> Response:
    """`offering` and `objective` are those of an ended term that the reader came from."""
    api, path = visit.api, f"/v1/items/{item}"
    versions = sorted(await api.get(f"{path}/versions"), key=lambda it: it["version"])
    asked = [each for each in versions if str(each["version"]) == visit.asked("version")]
    shown = (asked or versions)[-1]
    course = f"/v1/courses/{shown['course']}"
    statistics = await api.if_there(api.get(f"{path}/statistics")) or []
    own = next((it for it in statistics if it["item_version"] == shown["version"]), None)
    return await visit.page(
        "items/item.html",
        item=shown,
        past_chain=offering
        and objective
        and f"/courses/{shown['course']}/terms/{offering}/objectives/{objective}",
        versions=versions,
        siblings=_on_the_same_case(api, shown),
        changes={new["version"]: _changed(old, new) for old, new in pairwise(versions)},
        earlier={new["version"]: old for old, new in pairwise(versions)},
        manages=visit.caller.manages(UUID(shown["course"])),
        statistics=own,
        changed=api.if_there(api.get(f"{path}/changed-keys")),
        uses=api.if_there(api.get("/v1/exam-questions", item=item)),
        curve=_curve(own["a"], own["b"]) if own and own["a"] is not None else None,
        passages=with_passages(api, shown["sources"]),
        comments=api.get(f"{path}/comments"),
        chain=api.if_there(api.get(f"/v1/chains/item/{item}")),
        objectives=api.names(f"{course}/objectives", "text", status="approved"),
        staff=api.staff_names(),
    )


async def _on_the_same_case(api: Api, item: Json) -> list[Json]:
    listed = await api.all("/v1/items", case=item["case"]["id"]) if item.get("case") else []
    return sorted(listed, key=lambda sibling: sibling["case"]["position"])


def _changed(old: Json, new: Json) -> list[str]:
    def differs(name: str) -> bool:
        return old.get(name) != new.get(name)

    return [part for part in _PARTS if differs(part) or differs(f"rich_{part}")]


def _curve(slope: float, difficulty: float) -> list[tuple[float, float]]:
    """The chance of a right answer at each ability from -3 to 3."""
    across = [step / 30 for step in range(31)]
    return [(it, 0.5 + 0.5 * math.tanh(slope * (6 * it - 3 - difficulty) / 2)) for it in across]

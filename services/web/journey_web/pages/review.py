"""The queue, and one task beside its source."""

from uuid import UUID

from fastapi import Response

from journey_contracts import reviews
from journey_runtime.http import STAFF
from journey_web.api import Api, Json
from journey_web.links import link
from journey_web.listing import Lists
from journey_web.sources import with_passages
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()

_TASKS = "/v1/review/tasks"
_FILTERS = "kind", "course", "document", "subject", "status", "assignee", "flagged", "detail"


async def _show_queue(visit: PageVisit, template: str, **fixed: object) -> Response:
    api, filters = visit.api, fixed | visit.filters(*_FILTERS)
    return await visit.page(
        template,
        tasks=Lists(visit).searched_by_api(_TASKS, **filters),
        filters=filters | visit.filters("question"),
        present=api.get("/v1/review/kinds", **visit.filters("course", "document", "status")),
        courses=api.course_codes(),
        staff=api.staff_names(),
        policy=api.get("/v1/mapping-policy"),
    )


@pages.get("/review", STAFF)
async def list_tasks(visit: Visit) -> Response:
    return await _show_queue(visit, "review/queue.html")


@pages.get("/verification", STAFF)
async def list_mappings_to_verify(visit: Visit) -> Response:
    return await _show_queue(visit, "review/verification.html", kind=reviews.MAPPING_VERIFICATION)


@pages.get("/review/{task:uuid}", STAFF)
async def show_task(task: UUID, visit: Visit) -> Response:
    api, filters = visit.api, visit.filters(*_FILTERS, "q")
    origin = visit.filters("question")
    held = await api.get(f"{_TASKS}/{task}")
    if held["kind"] == reviews.ITEM and held["status"] == "open":
        return go_to(f"/courses/{held['course']}/workbench", mode="review", item=held["subject"])
    versions = await _versions_asked_about(api, held)
    item = next((version for version in versions if held["id"] in _tasks_of(version)), None)
    documents = {source["chunk"]: source["document"] for source in item["sources"]} if item else {}
    excerpts = [
        {"document": documents.get(excerpt["chunk"], held["document"]), **excerpt}
        for excerpt in held["evidence"]["excerpts"]
    ]
    excerpts += filter(None, (change["after"] for change in held["evidence"]["source_changes"]))
    return await visit.page(
        "review/task.html",
        task=held,
        item=item,
        is_latest=item is not None and item["version"] == len(versions),
        queue=link("/review", **filters, **origin),
        following=_following(api, held, filters, origin),
        passages=with_passages(api, excerpts),
        document=held["document"] and api.if_there(api.get(f"/v1/documents/{held['document']}")),
        comments=api.all(f"{_TASKS}/{task}/comments") if held["comments"] else [],
        staff=api.staff_names(),
        colleagues=api.names("/v1/people", course=held["course"], role="faculty"),
        course=api.get(f"/v1/courses/{held['course']}"),
    )


async def _versions_asked_about(api: Api, task: Json) -> list[Json]:
    if task["kind"] not in (reviews.ITEM, reviews.FLAGGED_ITEM, reviews.ITEM_LINK):
        return []
    return await api.if_there(api.get(f"/v1/items/{task['subject']}/versions")) or []


def _tasks_of(version: Json) -> list[str | None]:
    return [version["task"], version["flag_task"], *version["link_tasks"]]


async def _following(api: Api, task: Json, filters: Json, origin: Json) -> str | None:
    """The next task's page. After the last comes the first that was passed over."""
    for cursor in task["id"], None:
        for each in await api.first(_TASKS, 1, **filters, cursor=cursor):
            if each["id"] != task["id"]:
                return link(f"/review/{each['id']}", **filters, **origin)
    return None

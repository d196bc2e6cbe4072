"""The queue, and one task beside its source."""

from urllib.parse import quote
from uuid import UUID

from fastapi import Response

from journey_contracts import reviews
from journey_runtime.http import STAFF
from journey_web.api import Json, PublicApi
from journey_web.lectures.states import CONFIRMED_KINDS, lectures_to_list
from journey_web.links import link
from journey_web.page_request import PageContext, redirect
from journey_web.pagination import ListPage, Paginator
from journey_web.passages import with_passages
from journey_web.routes.pages import Pages

pages = Pages()

# Each costs four requests. The queue's filter gives any other course's lectures.
_COURSES_LED_BY = 3
_TASKS = "/v1/review/tasks"
_FILTERS = "kind", "course", "document", "subject", "status", "assignee", "flagged", "detail"


async def _show_queue(ctx: PageContext, template: str, fixed: Json, **parts: object) -> Response:
    filters = fixed | ctx.filters(*_FILTERS)
    return await ctx.page(
        template,
        tasks=Paginator(ctx).searched_by_api(_TASKS, **filters),
        filters=filters | ctx.filters("question"),
        present=ctx.api.get("/v1/review/kinds", **ctx.filters("course", "document", "status")),
        courses=ctx.api.course_codes(),
        staff=ctx.api.staff_names(),
        **parts,
    )


@pages.get("/review", STAFF)
async def list_tasks(ctx: PageContext) -> Response:
    lectures = ctx.api.optional(_lectures(ctx))
    return await _show_queue(ctx, "review/queue.html", {}, lectures=lectures)


async def _lectures(ctx: PageContext, *kinds: str) -> ListPage | None:
    """Of the chosen course. Else of the courses where most waits, and then of one's own."""
    if ctx.filters(*_FILTERS, "q", "page").keys() - {"course"}:
        return None
    if course := ctx.param("course"):
        return await lectures_to_list(ctx, [quote(course, safe="")])
    kinds = kinds or (*CONFIRMED_KINDS, reviews.MAPPING_VERIFICATION)
    counts = await ctx.api.get("/v1/review/counts", kinds=kinds)
    counts.sort(key=lambda count: -count["tasks"])
    courses = dict.fromkeys([*(count["course"] for count in counts), *map(str, ctx.caller.courses)])
    return await lectures_to_list(ctx, list(courses)[:_COURSES_LED_BY])


@pages.get("/verification", STAFF)
async def list_mappings_to_verify(ctx: PageContext) -> Response:
    fixed = {"kind": reviews.MAPPING_VERIFICATION}
    policy = ctx.api.find("/v1/mapping-policy")
    lectures = ctx.api.optional(_lectures(ctx, reviews.MAPPING_VERIFICATION))
    return await _show_queue(
        ctx, "review/verification.html", fixed, policy=policy, lectures=lectures
    )


@pages.get("/review/{task:uuid}", STAFF)
async def show_task(task: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    filters = ctx.filters(*_FILTERS, "q")
    origin = ctx.filters("question")
    details = await api.get(f"{_TASKS}/{task}")
    if details["kind"] == reviews.ITEM and details["status"] == "open":
        return redirect(
            f"/courses/{details['course']}/workbench", mode="review", item=details["subject"]
        )
    versions = await _versions_asked_about(api, details)
    item = next((version for version in versions if details["id"] in _tasks_of(version)), None)
    documents = {source["chunk"]: source["document"] for source in item["sources"]} if item else {}
    excerpts = [
        {"document": documents.get(excerpt["chunk"], details["document"]), **excerpt}
        for excerpt in details["evidence"]["excerpts"]
    ]
    excerpts += filter(None, (change["after"] for change in details["evidence"]["source_changes"]))
    return await ctx.page(
        "review/task.html",
        task=details,
        item=item,
        is_latest=item is not None and item["version"] == len(versions),
        queue=link("/review", **filters, **origin),
        following=_following(api, details, filters, origin),
        passages=with_passages(api, excerpts),
        document=details["document"] and api.find(f"/v1/documents/{details['document']}"),
        comments=api.all(f"{_TASKS}/{task}/comments") if details["comments"] else [],
        staff=api.staff_names(),
        colleagues=api.optional(api.names("/v1/people", course=details["course"], role="faculty")),
        course=api.course(details["course"]),
    )


async def _versions_asked_about(api: PublicApi, task: Json) -> list[Json]:
    if task["kind"] not in (reviews.ITEM, reviews.FLAGGED_ITEM, reviews.ITEM_LINK):
        return []
    return await api.find(f"/v1/items/{task['subject']}/versions") or []


def _tasks_of(version: Json) -> list[str | None]:
    return [version["task"], version["flag_task"], *version["link_tasks"]]


async def _following(api: PublicApi, task: Json, filters: Json, origin: Json) -> str | None:
    """The next task's page. After the last comes the first that was passed over."""
    for cursor in task["id"], None:
        for following in await api.first(_TASKS, 1, **filters, cursor=cursor):
            if following["id"] != task["id"]:
                return link(f"/review/{following['id']}", **filters, **origin)
    return None

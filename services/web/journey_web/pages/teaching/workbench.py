"""The workbench's frame, which its scripts fill from the AG-UI stream, and the pages around it."""

import asyncio
from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Json, PublicApi
from journey_web.page_request import PageContext, redirect
from journey_web.pages.teaching.courses import choose_course
from journey_web.pagination import Paginator
from journey_web.passages import with_passages
from journey_web.routes.pages import Pages

pages = Pages()


@pages.get("/workbench", STAFF)
async def choose_workbench(ctx: PageContext) -> Response:
    return await choose_course(ctx, "Workbench", "workbench")


@pages.get("/courses/{course:uuid}/workbench", STAFF)
async def show_workbench(course: UUID, ctx: PageContext, lecture: UUID | None = None) -> Response:
    api = ctx.api
    path = f"/v1/courses/{course}"
    return await ctx.page(
        "workbench/bench.html",
        course=api.course(course),
        manages=ctx.caller.manages(course),
        concepts=api.names(f"{path}/concepts", verified=True),
        shells=api.get("/v1/task-shells"),
        templates=api.get(f"{path}/generation-templates"),
        lecture=lecture and api.optional(_confirmed_in(api, course, lecture)),
    )


async def _confirmed_in(api: PublicApi, course: UUID, lecture: UUID) -> Json | None:
    document, concepts, plan = await asyncio.gather(
        api.get(f"/v1/documents/{lecture}"),
        api.get(f"/v1/documents/{lecture}/concepts"),
        api.find(f"/v1/courses/{course}/lectures/{lecture}"),
    )
    if document["course"] != str(course):
        return None
    objectives = plan["objectives"] if plan else []
    return {
        "id": document["id"],
        "title": document["title"],
        "concepts": [row["name"] for row in concepts["items"] if row["status"] == "confirmed"],
        "objectives": [row for row in objectives if row["status"] == "approved"],
    }


@pages.fragment("/workbench/items/{item:uuid}", STAFF)
async def show_item_to_review(item: UUID, ctx: PageContext) -> Response:
    api = ctx.api
    details = await api.get(f"/v1/items/{item}")
    is_edit = details["version"] > 1
    return await ctx.page(
        "workbench/item.html",
        item=details,
        manages=ctx.caller.manages(UUID(details["course"])),
        # Each version has a task of its own, so none is approved that was not shown.
        task=api.find(f"/v1/review/tasks/{details['task']}"),
        earlier=_version_before(api, details),
        uses=api.find("/v1/exam-questions", item=item) if is_edit else (),
        passages=with_passages(api, details["sources"]),
    )


async def _version_before(api: PublicApi, item: Json) -> Json | None:
    """The one that approving this would replace, or else the one that it was edited from."""
    if item["version"] == 1:
        return None
    versions = await api.get(f"/v1/items/{item['id']}/versions")
    earlier: list[Json] = [version for version in versions if version["version"] < item["version"]]
    return max(earlier, key=lambda version: (version["status"] == "approved", version["version"]))


@pages.get("/courses/{course:uuid}/workbench/history", STAFF)
async def list_history(course: UUID, ctx: PageContext) -> Response:
    filters = ctx.filters("status", "mine", "batch")
    return await ctx.page(
        "workbench/history.html",
        course=ctx.api.course(course),
        runs=Paginator(ctx).paged("/v1/runs", course=course, **filters),
        batches=Paginator(ctx, "batches-", 5).paged("/v1/batches", course=course),
    )


@pages.get("/courses/{course:uuid}/workbench/templates", STAFF)
async def list_templates(course: UUID, ctx: PageContext) -> Response:
    path = f"/v1/courses/{course}"
    templates = Paginator(ctx).whole(f"{path}/generation-templates")
    return await ctx.page(
        "workbench/templates.html", course=ctx.api.course(course), templates=templates
    )


@pages.get("/courses/{course:uuid}/workbench/settings", STAFF)
async def show_workbench_settings(course: UUID, ctx: PageContext) -> Response:
    shells = await ctx.api.get("/v1/task-shells")
    return await ctx.page(
        "workbench/settings.html",
        course=ctx.api.course(course),
        shells=Paginator(ctx).of(shell | {"name": name} for name, shell in shells.items()),
    )


@pages.get("/runs/{run:uuid}", STAFF)
async def open_run(run: UUID, ctx: PageContext) -> Response:
    details = await ctx.api.get(f"/v1/runs/{run}")
    if details["item"]:
        return redirect(
            f"/courses/{details['course']}/workbench", mode="review", item=details["item"]
        )
    if details["status"] in ("queued", "running", "paused"):
        return _to_thread(ctx, details)
    course = ctx.api.course(details["course"])
    return await ctx.page("workbench/run.html", run=details, course=course)


@pages.get("/batches/{batch:uuid}", STAFF)
async def open_batch(batch: UUID, ctx: PageContext) -> Response:
    details = await ctx.api.get(f"/v1/batches/{batch}")
    if details["course"] is None:
        return redirect("/integrity/models")
    if details["status"] == "finished":
        return redirect(f"/courses/{details['course']}/workbench/history", batch=batch)
    return _to_thread(ctx, details)


def _to_thread(ctx: PageContext, work: Json) -> Response:
    thread = work["events_url"].split("/")[3]
    parameter = "thread" if work["requested_by"] == ctx.caller.sub else "watch"
    return redirect(f"/courses/{work['course']}/workbench", **{parameter: thread})

"""The workbench's frame, which its scripts fill from the AG-UI stream, and the pages around it."""

from uuid import UUID

from fastapi import Response

from journey_runtime.http import STAFF
from journey_web.api import Api, Json
from journey_web.listing import Lists
from journey_web.sources import with_passages
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()


@pages.get("/workbench", STAFF)
async def choose_workbench(visit: Visit) -> Response:
    courses = await visit.api.all("/v1/courses")
    if len(courses) == 1:
        return go_to(f"/courses/{courses[0]['id']}/workbench")
    listed = Lists(visit).of(courses)
    return await visit.page("courses/choose.html", courses=listed, goal="Workbench", to="workbench")


@pages.get("/courses/{course:uuid}/workbench", STAFF)
async def show_workbench(course: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/courses/{course}"
    return await visit.page(
        "workbench/bench.html",
        course=api.get(path),
        manages=visit.caller.manages(course),
        concepts=api.names(f"{path}/concepts", verified=True),
        shells=api.get("/v1/task-shells"),
        templates=api.get(f"{path}/generation-templates"),
    )


@pages.fragment("/workbench/items/{item:uuid}", STAFF)
async def show_item_to_review(item: UUID, visit: Visit) -> Response:
    api = visit.api
    held = await api.get(f"/v1/items/{item}")
    return await visit.page(
        "workbench/item.html",
        item=held,
        manages=visit.caller.manages(UUID(held["course"])),
        task=_task_of(api, held),
        earlier=_version_before(api, held),
        uses=api.if_there(api.get("/v1/exam-questions", item=item)) if held["version"] > 1 else (),
        passages=with_passages(api, held["sources"]),
    )


async def _version_before(api: Api, item: Json) -> Json | None:
    """The one that approving this would replace, or else the one that it was edited from."""
    if item["version"] == 1:
        return None
    versions = await api.get(f"/v1/items/{item['id']}/versions")
    earlier: list[Json] = [version for version in versions if version["version"] < item["version"]]
    return max(earlier, key=lambda version: (version["status"] == "approved", version["version"]))


async def _task_of(api: Api, item: Json) -> Json | None:
    """Each version has a task of its own, so none is approved that was not shown."""
    task: Json | None = await api.if_there(api.get(f"/v1/review/tasks/{item['task']}"))
    return task


@pages.get("/courses/{course:uuid}/workbench/history", STAFF)
async def list_history(course: UUID, visit: Visit) -> Response:
    filters = visit.filters("status", "mine", "batch")
    return await visit.page(
        "workbench/history.html",
        course=visit.api.get(f"/v1/courses/{course}"),
        runs=Lists(visit).paged("/v1/runs", course=course, **filters),
        batches=Lists(visit, "batches-", 5).paged("/v1/batches", course=course),
    )


@pages.get("/courses/{course:uuid}/workbench/templates", STAFF)
async def list_templates(course: UUID, visit: Visit) -> Response:
    api, path = visit.api, f"/v1/courses/{course}"
    templates = Lists(visit).fetched(api.get(f"{path}/generation-templates"))
    return await visit.page("workbench/templates.html", course=api.get(path), templates=templates)


@pages.get("/courses/{course:uuid}/workbench/settings", STAFF)
async def show_workbench_settings(course: UUID, visit: Visit) -> Response:
    shells = await visit.api.get("/v1/task-shells")
    return await visit.page(
        "workbench/settings.html",
        course=visit.api.get(f"/v1/courses/{course}"),
        shells=Lists(visit).of(shell | {"name": name} for name, shell in shells.items()),
    )


@pages.get("/runs/{run:uuid}", STAFF)
async def open_run(run: UUID, visit: Visit) -> Response:
    held = await visit.api.get(f"/v1/runs/{run}")
    if held["item"]:
        return go_to(f"/courses/{held['course']}/workbench", mode="review", item=held["item"])
    if held["status"] in ("queued", "running", "paused"):
        return _to_thread(visit, held)
    course = visit.api.get(f"/v1/courses/{held['course']}")
    return await visit.page("workbench/run.html", run=held, course=course)


@pages.get("/batches/{batch:uuid}", STAFF)
async def open_batch(batch: UUID, visit: Visit) -> Response:
    held = await visit.api.get(f"/v1/batches/{batch}")
    if held["course"] is None:
        return go_to("/integrity/models")
    if held["status"] == "finished":
        return go_to(f"/courses/{held['course']}/workbench/history", batch=batch)
    return _to_thread(visit, held)


def _to_thread(visit: PageVisit, work: Json) -> Response:
    thread = work["events_url"].split("/")[3]
    own = "thread" if work["requested_by"] == visit.caller.sub else "watch"
    return go_to(f"/courses/{work['course']}/workbench", **{own: thread})

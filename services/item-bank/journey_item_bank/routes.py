from datetime import datetime
from uuid import UUID

from pydantic import Field, ValidationError

from journey_contracts.base import Model, Note
from journey_contracts.items import ItemContent, ItemStatus, ItemStyle, Option, Source, SourceFlag
from journey_contracts.reports import ActionAudited
from journey_item_bank import bank, store
from journey_item_bank.tasks import flag_task
from journey_item_bank.versions import Version
from journey_runtime.failures import invalid_fields
from journey_runtime.http.calls import Call, CreatingCall, RouteCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

routes = Routes("items")


class Item(Model):
    id: UUID
    version: int
    status: ItemStatus
    task: UUID
    """Approve or reject it through this review task."""
    course: UUID
    concept: UUID
    """After every merge and split."""
    concept_name: str
    original_concept: UUID
    """The one that it was drafted on."""
    flags: tuple[SourceFlag, ...]
    """The sources that no longer support it, each with the reason."""
    flag_task: UUID | None
    """Keep a flagged item in use (approve) or take it out (reject) through this review task."""
    provider: str
    edited_by: UUID | None
    decided_by: UUID | None
    decided_at: datetime | None
    style: ItemStyle
    stem: str
    """The vignette and the lead-in together."""
    vignette: str
    lead_in: str
    options: tuple[Option, ...]
    sources: tuple[Source, ...]


class EditedOption(Model):
    text: Note
    correct: bool
    reason: Note


class Edit(Model):
    version: int
    """The version that you edited, which must still be the latest."""
    vignette: Note | None = None
    lead_in: Note
    options: list[EditedOption] = Field(min_length=3, max_length=10)


def _described(version: Version) -> Item:
    content, asking = version.content, flag_task(version)
    derived = {
        "id": version.item,
        "status": version.status,
        "task": version.task,
        "flags": version.weighed_flags,
        "flag_task": asking.task if asking and not asking.closed else None,
        "stem": content.stem,
    }
    return Item(**dict(version) | dict(content) | derived)


async def _visible(work: Work, call: RouteCall, item: UUID) -> list[Version]:
    versions = await store.versions_of(work, item)
    if not versions or not call.caller.may_see(versions[0].course):
        raise not_found("item")
    return versions


@routes.get("/v1/items", STAFF)
async def list_items(
    call: Call,
    window: Paging,
    course: UUID | None = None,
    status: ItemStatus | None = None,
    concept: UUID | None = None,
    flagged: bool | None = None,
) -> Page[Item]:
    """The latest version of each, newest item first. `flagged` picks by changed sources."""
    courses = await call.courses(course)
    wanted = store.ItemFilter(courses=courses, status=status, concept=concept, flagged=flagged)
    async with call.work() as work:
        versions = await store.latest_versions(work, wanted, window)
    return window.page([_described(each) for each in versions])


@routes.get("/v1/items/{item}", STAFF)
async def get_item(item: UUID, call: Call) -> Item:
    """Its latest version."""
    async with call.work() as work:
        return _described((await _visible(work, call, item))[-1])


@routes.get("/v1/items/{item}/versions", STAFF)
async def list_item_versions(item: UUID, call: Call) -> list[Item]:
    async with call.work() as work:
        return [_described(each) for each in await _visible(work, call, item)]


@routes.post("/v1/items/{item}/versions", STAFF, status=201)
async def edit_item(item: UUID, body: Edit, call: CreatingCall) -> Item:
    """A version never changes, so an edit makes a new draft with the same sources."""

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        latest = (await _visible(work, call, item))[-1]
        if latest.version != body.version:
            detail = f"The latest version is {latest.version}. Read it, and edit that one."
            raise Problem(409, "item-has-changed", detail)
        edited = body.model_dump() | {"vignette": body.vignette or ""}
        try:
            content = ItemContent.model_validate(dict(latest.content) | edited)
        except ValidationError as error:
            raise Problem(422, "invalid-request", invalid_fields(error)) from None
        work.publish(ActionAudited(action="item.edited", target=item, course=latest.course))
        return _described(await bank.edit(work, latest, content, UUID(call.caller.sub)))

    return await call.once(body, create)

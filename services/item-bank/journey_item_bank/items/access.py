"""Reading an item in a person's name."""

from uuid import UUID

from journey_item_bank.items import store
from journey_item_bank.items.version import Version
from journey_runtime import Work, not_found
from journey_runtime.http import RequestContext


async def visible_versions(work: Work, ctx: RequestContext, item: UUID) -> list[Version]:
    """Oldest first. An item of a course that the caller may not see is not found."""
    versions = await store.versions_of(work, item)
    if not versions or not ctx.caller.may_see(versions[0].course):
        raise not_found("item")
    return versions


async def read_versions(ctx: RequestContext, item: UUID) -> list[Version]:
    async with ctx.work() as work:
        return await visible_versions(work, ctx, item)

from uuid import UUID

from journey_item_bank.comments import store
from journey_item_bank.comments.schemas import ItemComment, NewItemComment
from journey_item_bank.items.access import visible_versions
from journey_runtime import Work
from journey_runtime.http import STAFF, Context, IdempotentContext, Routes

routes = Routes("items")


@routes.post("/v1/items/{item}/comments", STAFF, status=201)
async def comment_on_item(item: UUID, body: NewItemComment, ctx: IdempotentContext) -> ItemComment:
    async def create(work: Work) -> ItemComment:
        version = (await visible_versions(work, ctx, item))[-1].version
        return await store.add_comment(work, item, version, body.text)

    return await ctx.idempotent(body, create)


@routes.get("/v1/items/{item}/comments", STAFF)
async def list_item_comments(item: UUID, ctx: Context) -> list[ItemComment]:
    """On all its versions, oldest first."""
    async with ctx.work() as work:
        await visible_versions(work, ctx, item)
        return await store.comments_on(work, item)

from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model, Note
from journey_item_bank.views import visible
from journey_runtime import Work
from journey_runtime.http import STAFF, Context, IdempotentContext, Routes
from journey_runtime.postgres import fetch_all

routes = Routes("items")


class NewItemComment(Model):
    text: Note


class ItemComment(Model):
    id: UUID
    version: int
    """The latest when it was written."""
    text: str
    written_by: UUID
    written_at: datetime


@routes.post("/v1/items/{item}/comments", STAFF, status=201)
async def comment_on_item(item: UUID, body: NewItemComment, ctx: IdempotentContext) -> ItemComment:
    async def create(work: Work) -> ItemComment:
        version = (await visible(work, ctx, item))[-1].version
        query = """
            INSERT INTO comments (item, version, text, written_by)
            VALUES ($1, $2, $3, $4) RETURNING *
        """
        return (await fetch_all(work.db, ItemComment, query, item, version, body.text, work.actor))[
            0
        ]

    return await ctx.idempotent(body, create)


@routes.get("/v1/items/{item}/comments", STAFF)
async def list_item_comments(item: UUID, ctx: Context) -> list[ItemComment]:
    """On all its versions, oldest first."""
    async with ctx.work() as work:
        await visible(work, ctx, item)
        query = "SELECT * FROM comments WHERE item = $1 ORDER BY written_at, id"
        return await fetch_all(work.db, ItemComment, query, item)

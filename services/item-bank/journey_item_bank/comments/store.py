from uuid import UUID

from journey_item_bank.comments.schemas import ItemComment
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


async def add_comment(work: Work, item: UUID, version: int, text: str) -> ItemComment:
    query = """
        INSERT INTO comments (item, version, text, written_by) VALUES ($1, $2, $3, $4) RETURNING *
    """
    (comment,) = await fetch_all(work.db, ItemComment, query, item, version, text, work.actor)
    return comment


async def comments_on(work: Work, item: UUID) -> list[ItemComment]:
    query = "SELECT * FROM comments WHERE item = $1 ORDER BY written_at, id"
    return await fetch_all(work.db, ItemComment, query, item)

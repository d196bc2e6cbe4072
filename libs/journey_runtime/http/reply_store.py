"""The first reply to each Idempotency-Key."""

from journey_contracts.base import Model
from journey_runtime.postgres import fetch_one
from journey_runtime.work import Work


class StoredReply(Model):
    request_hash: str
    reply: str


async def find_reply(work: Work, key: str) -> StoredReply | None:
    """Until this work ends, a request with the same key waits."""
    await work.lock(f"idempotency/{work.actor}/{key}")
    query = "SELECT request_hash, reply FROM idempotent_replies WHERE actor = $1 AND key = $2"
    return await fetch_one(work.db, StoredReply, query, work.actor, key)


async def save_reply(work: Work, key: str, request_hash: str, reply: str) -> None:
    query = """
        INSERT INTO idempotent_replies (actor, key, request_hash, reply) VALUES ($1, $2, $3, $4)
    """
    await work.db.execute(query, work.actor, key, request_hash, reply)

"""Paid replies, by the fingerprint of their request."""

from journey_runtime import Work


async def cached_reply(work: Work, fingerprint: str) -> str | None:
    query = "SELECT result FROM paid_results WHERE input_hash = $1"
    reply: str | None = await work.db.fetchval(query, fingerprint)
    return reply


async def save_reply(work: Work, fingerprint: str, reply: str) -> None:
    query = "INSERT INTO paid_results (input_hash, result) VALUES ($1, $2) ON CONFLICT DO NOTHING"
    await work.db.execute(query, fingerprint, reply)

"""Recognises an event that has been handled before."""

from journey_runtime.kafka.delivery import Delivery
from journey_runtime.work import Work


async def first_seen(work: Work, deliveries: list[Delivery]) -> list[Delivery]:
    """Marks the inbox, and keeps the events that it didn't hold yet."""
    marks = await work.db.fetchval(
        """
        WITH marked AS (
            INSERT INTO inbox (mark) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING mark
        )
        SELECT array_agg(mark) FROM marked
        """,
        [delivery.mark for delivery in deliveries],
    )
    unseen = set(marks or ())
    fresh = []
    for delivery in deliveries:
        if delivery.mark in unseen:
            unseen.remove(delivery.mark)
            fresh.append(delivery)
    return fresh

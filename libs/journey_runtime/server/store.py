"""What waits in the runtime's tables, and what they no longer need."""

from journey_contracts.base import Model
from journey_runtime.postgres import Connection

_BACKLOG = """
    SELECT * FROM (
        SELECT coalesce(extract(epoch FROM now() - (
            SELECT time::timestamptz FROM outbox ORDER BY position LIMIT 1)), 0) AS outbox_age
    ) AS outbox, (
        SELECT count(*) FILTER (WHERE failure IS NULL AND lease IS NULL AND due_at <= now()) AS due,
               count(*) FILTER (WHERE failure IS NULL AND waits > 3) AS waiting,
               count(*) FILTER (WHERE failure IS NOT NULL) AS failed,
               coalesce(extract(epoch FROM now() - min(due_at)
                   FILTER (WHERE failure IS NULL AND due_at <= now())), 0) AS job_age
        FROM jobs
    ) AS jobs, (
        SELECT count(*) FILTER (WHERE state = 'pending') AS pending_patches,
               count(*) FILTER (WHERE state = 'failed') AS failed_patches,
               coalesce(extract(epoch FROM now() - min(sent_at)
                   FILTER (WHERE state = 'pending')), 0) AS patch_age
        FROM graph_sync WHERE state <> 'synced'
    ) AS patches
"""


class Backlog(Model):
    """Each age is that of the oldest, in seconds."""

    outbox_age: float
    due: int
    waiting: int
    """Jobs that have met an outage, or a spent budget, several times."""
    failed: int
    job_age: float
    pending_patches: int
    failed_patches: int
    patch_age: float


async def backlog_of(db: Connection) -> Backlog:
    """Of the service whose schema is first in the connection's search path."""
    (row,) = await db.fetch(_BACKLOG)
    return Backlog(**row)


def _dropping(table: str, is_old: str) -> str:
    return f"""
        WITH dropped AS (
            DELETE FROM {table}
            WHERE ctid = ANY(ARRAY(SELECT ctid FROM {table} WHERE {is_old} LIMIT $2))
            RETURNING true)
        SELECT count(*) FROM dropped
    """


# Each takes an age and a limit, and gives the number of rows that it has dropped.
PRUNING = (
    _dropping("inbox", "received_at < now() - $1::interval"),
    # A failed job's last lease ended about when it failed.
    _dropping("jobs", "failure IS NOT NULL AND due_at < now() - $1::interval"),
    "SELECT prune_replies($1, $2)",
)

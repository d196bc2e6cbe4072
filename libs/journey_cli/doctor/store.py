"""What doctor asks Postgres."""

from journey_runtime.failures.retries import TRIES
from journey_runtime.jobs.worker import MOST_LOST_LEASES

SERVER = """
    SELECT (SELECT extversion FROM pg_extension WHERE extname = 'vector'),
           (SELECT sum(numbackends) FROM pg_stat_database),
           current_setting('max_connections')::integer,
           extract(epoch FROM clock_timestamp())::float8,
           current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'
"""
# SQL can't ask how much room is left, and Postgres may be on another machine.
TAKE_16_MB = """
    CREATE TEMPORARY TABLE room ON COMMIT DROP AS
    SELECT repeat('x', 1000) FROM generate_series(1, 14000)
"""
TRUNCATED = (
    "SELECT max(truncated_at) FROM sent_offsets WHERE truncated_at > now() - interval '7 days'"
)
BROKEN_JOBS = f"""
    SELECT count(*), min(name) FROM jobs WHERE failure IS NOT NULL
    AND (errors + 1 >= {TRIES} OR lost_leases >= {MOST_LOST_LEASES})
"""

"""The relay's statements, on the outbox and on the copies of what it has sent."""

from journey_runtime.kafka.envelope import Outgoing

_BATCH = 1000
_BATCH_BYTES = 8 * 1024 * 1024
# They describe one Kafka's logs, so a backup leaves them out.
SENT_TABLES = ("sent_events", "sent_offsets")
# A backup holds it for a moment, so that each event is in its snapshot of Kafka or of the outbox.
OUTBOXES_LOCK = "hashtext('journey outboxes')"

_COLUMNS = ", ".join(Outgoing._fields)
CHECKPOINTS = """
    SELECT DISTINCT ON (topic, partition) topic, partition, next_offset, appended_at
    FROM sent_offsets ORDER BY topic, partition, next_offset DESC
"""
KEEP = f"""
    WITH dropped AS (
        DELETE FROM outbox WHERE position = ANY($1)
        AND (SELECT pg_advisory_xact_lock_shared({OUTBOXES_LOCK})) IS NOT NULL
        RETURNING *
    ), sent AS (
        SELECT * FROM dropped
        JOIN unnest($1::bigint[], $2::integer[], $3::bigint[], $4::bigint[])
            AS receipts (position, partition, log_offset, appended_at) USING (position)
    ), kept AS (
        INSERT INTO sent_events ({_COLUMNS}, partition, log_offset)
        SELECT {_COLUMNS}, partition, log_offset FROM sent
    )
    INSERT INTO sent_offsets (topic, partition, institution, next_offset, appended_at)
    SELECT topic, partition, institution, max(log_offset) + 1, max(appended_at)
    FROM sent GROUP BY topic, partition, institution
    ON CONFLICT (topic, partition, institution) DO UPDATE
    SET next_offset = excluded.next_offset, appended_at = excluded.appended_at
"""
SEND_AGAIN = f"""
    WITH lost AS (
        DELETE FROM sent_events WHERE topic = $1 AND partition = $2 AND log_offset >= $3
        RETURNING *
    )
    INSERT INTO outbox ({_COLUMNS}) SELECT {_COLUMNS} FROM lost ORDER BY log_offset
"""
AFFECTED = """
    SELECT institution::uuid, pruned_before > $3 AS is_past_kept FROM sent_offsets
    WHERE topic = $1 AND partition = $2 AND next_offset > $3
"""
MOVE_BACK = """
    UPDATE sent_offsets
    SET next_offset = $3, appended_at = $4, pruned_before = least(pruned_before, $3),
        truncated_at = now()
    WHERE topic = $1 AND partition = $2 AND next_offset >= $3
"""
PRUNE = """
    WITH dropped AS (
        DELETE FROM sent_events WHERE sent_at < now() - $1::interval
        RETURNING topic, partition, institution, log_offset
    )
    UPDATE sent_offsets AS kept SET pruned_before = last.log_offset + 1
    FROM (
        SELECT topic, partition, institution, max(log_offset) AS log_offset
        FROM dropped GROUP BY topic, partition, institution
    ) AS last
    WHERE (kept.topic, kept.partition, kept.institution)
        = (last.topic, last.partition, last.institution)
"""
# A delete that a crash undoes only sends again, and inboxes drop the copy. A replica that hangs
# loses its session, and with it the lock.
SET_UP_SESSION = "SET synchronous_commit = off; SET idle_session_timeout = '30s'"
TRY_RELAY_LOCK = "SELECT pg_try_advisory_lock(hashtext('relay'), hashtext(current_schema))"
# By what is still there and not from a cursor, because positions don't commit in order.
UNSENT = f"""
    SELECT position, {_COLUMNS} FROM (
        SELECT *, sum(octet_length(data)) OVER (ORDER BY position) AS bytes_so_far
        FROM (
            SELECT * FROM outbox WHERE topic <> ALL($1) ORDER BY position LIMIT {_BATCH}
        ) AS oldest
    ) AS measured
    WHERE bytes_so_far <= {_BATCH_BYTES}
    ORDER BY position
"""

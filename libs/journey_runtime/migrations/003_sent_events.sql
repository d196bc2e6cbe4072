-- What the relay has sent lately, so that it can send it again if Kafka loses its newest records.
CREATE TABLE sent_events (
    topic       text NOT NULL,
    key         text NOT NULL,
    id          text NOT NULL,
    source      text NOT NULL,
    type        text NOT NULL,
    time        text NOT NULL,
    institution text NOT NULL,
    actor       text NOT NULL,
    traceparent text NOT NULL,
    data        bytea NOT NULL,
    partition   integer NOT NULL,
    log_offset  bigint NOT NULL,
    sent_at     timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
COMMENT ON TABLE sent_events IS 'Exempt: one relay sends for all institutions.';

-- How far each partition's log must reach, if it still holds all that the relay has sent.
CREATE TABLE sent_offsets (
    topic         text NOT NULL,
    partition     integer NOT NULL,
    institution   text NOT NULL,
    next_offset   bigint NOT NULL,
    -- By the broker's clock, in milliseconds. Null if the topic keeps its senders' times.
    appended_at   bigint,
    -- Events before this offset are no longer in sent_events.
    pruned_before bigint NOT NULL DEFAULT 0,
    truncated_at  timestamptz,
    PRIMARY KEY (topic, partition, institution)
) WITH (fillfactor = 50);
COMMENT ON TABLE sent_offsets IS 'Exempt: one relay sends for all institutions.';

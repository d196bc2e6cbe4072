CREATE TABLE heartbeat (
    is_only  boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    -- When students could last be served. Every outage before it has been given back.
    beat_at  timestamptz NOT NULL,
    -- Those of the gateway and web that have ever answered here, and so can be missed.
    answered text[] NOT NULL
);
COMMENT ON TABLE heartbeat IS 'Exempt: an outage is the same for every institution.';

-- A deadline has passed only once this has reached it. Being stable, it shares the snapshot of its
-- statement, so a deadline is never compared with a heartbeat that has moved it.
CREATE FUNCTION accounted_until() RETURNS timestamptz STABLE LANGUAGE sql
RETURN coalesce((SELECT beat_at FROM heartbeat), statement_timestamp());

ALTER TABLE sittings ADD given_back interval NOT NULL DEFAULT '0';
CREATE INDEX sittings_under_way ON sittings (institution, deadline) WHERE ended_at IS NULL;

ALTER TABLE exams ADD outages jsonb NOT NULL DEFAULT '[]';

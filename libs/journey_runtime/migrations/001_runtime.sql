-- What the runtime keeps in every service's schema.
--
-- The migrator puts each table under row-level security by its institution column, unless the
-- table's comment begins with "Exempt:" and gives the reason.

-- After a transaction that set it, the setting reads as '' and not as NULL.
CREATE FUNCTION current_institution() RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
RETURN nullif(current_setting('journey.institution', true), '')::uuid;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'rows of % never change', TG_TABLE_NAME;
END $$;

CREATE FUNCTION wake_worker() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify(TG_TABLE_SCHEMA, TG_TABLE_NAME);
    RETURN NULL;
END $$;

CREATE TABLE outbox (
    position    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic       text NOT NULL,
    key         text NOT NULL,
    id          text NOT NULL,
    source      text NOT NULL,
    type        text NOT NULL,
    time        text NOT NULL,
    institution text NOT NULL,
    actor       text NOT NULL,
    traceparent text NOT NULL,
    data        bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
COMMENT ON TABLE outbox IS 'Exempt: one relay sends for all institutions.';
CREATE TRIGGER wake AFTER INSERT ON outbox FOR EACH STATEMENT EXECUTE FUNCTION wake_worker();

CREATE TABLE inbox (
    institution uuid NOT NULL DEFAULT current_institution(),
    mark        text COLLATE "C" NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, mark)
);
COMMENT ON TABLE inbox IS 'Exempt: it holds ids only, and is pruned across institutions.';

CREATE TABLE jobs (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    name        text NOT NULL,
    payload     jsonb NOT NULL,
    actor       text NOT NULL,
    traceparent text NOT NULL,
    -- While a job is leased this is the lease's end, so an abandoned job simply falls due again.
    due_at      timestamptz NOT NULL,
    lease       uuid,
    waits       integer NOT NULL DEFAULT 0,
    errors      integer NOT NULL DEFAULT 0,
    lost_leases integer NOT NULL DEFAULT 0,
    failure     text
);
COMMENT ON TABLE jobs IS 'Exempt: a worker claims across institutions.';
CREATE INDEX jobs_due ON jobs (institution, due_at, id) WHERE failure IS NULL;
CREATE TRIGGER wake AFTER INSERT ON jobs FOR EACH STATEMENT EXECUTE FUNCTION wake_worker();

CREATE TABLE job_turns (
    institution uuid PRIMARY KEY DEFAULT current_institution(),
    served_at   timestamptz NOT NULL DEFAULT '-infinity'
);
COMMENT ON TABLE job_turns IS 'Exempt: a worker claims across institutions.';

CREATE TABLE graph_sync (
    institution    uuid NOT NULL DEFAULT current_institution(),
    aggregate      text COLLATE "C" NOT NULL,
    version        bigint NOT NULL DEFAULT 1,
    synced_version bigint NOT NULL DEFAULT 0,
    state          text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'synced', 'failed')),
    bulk           boolean NOT NULL,
    -- Text, because jsonb would respell numbers.
    patch          text NOT NULL,
    sent_at        timestamptz NOT NULL DEFAULT now(),
    resends        integer NOT NULL DEFAULT 0,
    failure        text,
    PRIMARY KEY (institution, aggregate)
);
COMMENT ON TABLE graph_sync IS 'Exempt: sync-retry sweeps across institutions.';
CREATE INDEX graph_sync_unsynced ON graph_sync (state, sent_at) WHERE state <> 'synced';

-- A subject that waits for these versions of these aggregates to reach the graph.
CREATE TABLE graph_watches (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    subject     jsonb NOT NULL,
    aggregates  text[] COLLATE "C" NOT NULL,
    versions    bigint[] NOT NULL
);
CREATE INDEX graph_watches_of_institution ON graph_watches (institution);

CREATE TABLE copy_versions (
    institution uuid NOT NULL DEFAULT current_institution(),
    aggregate   uuid NOT NULL,
    version     bigint NOT NULL,
    batches     integer[] NOT NULL,
    PRIMARY KEY (institution, aggregate)
);

CREATE TABLE paid_results (
    institution uuid NOT NULL DEFAULT current_institution(),
    input_hash  text NOT NULL,
    result      text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, input_hash)
);

CREATE TABLE idempotent_replies (
    institution  uuid NOT NULL DEFAULT current_institution(),
    actor        text NOT NULL,
    key          text NOT NULL,
    request_hash text NOT NULL,
    reply        text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, actor, key)
);

-- With its owner's rights, as it reaches every institution. Returns how many it dropped.
CREATE FUNCTION prune_replies(age interval, most integer) RETURNS bigint
LANGUAGE sql SECURITY DEFINER BEGIN ATOMIC
    WITH dropped AS (
        DELETE FROM idempotent_replies WHERE ctid = ANY(ARRAY(
            SELECT ctid FROM idempotent_replies WHERE created_at < now() - age LIMIT most))
        RETURNING true)
    SELECT count(*) FROM dropped;
END;

-- Each task, concept and chunk's links as other services were last told of it.
CREATE TABLE announcements (
    institution uuid NOT NULL DEFAULT current_institution(),
    event_type  text NOT NULL,
    key         text NOT NULL,
    -- Tasks that are restated together share one.
    scope       text,
    event       jsonb NOT NULL,
    PRIMARY KEY (institution, event_type, key)
);
CREATE INDEX announcements_in_scope ON announcements (scope) WHERE scope IS NOT NULL;

-- Each erased student's last event, so that no replay brings them back.
CREATE TABLE erased_students (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL,
    tombstone   jsonb NOT NULL,
    PRIMARY KEY (institution, student)
);

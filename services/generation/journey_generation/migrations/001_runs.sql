-- A workbench's shared state and its stream. Each run and each batch is shown in one.
CREATE TABLE threads (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    -- Null for the golden set, which spans courses.
    course      uuid,
    -- Who may drive it. Colleagues only watch.
    owner       text,
    -- The run or the batch that it shows.
    subject     uuid,
    last_number bigint NOT NULL DEFAULT 0,
    -- Null while it is busy.
    ending      jsonb,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, id)
);

-- Each top-level member of the state, so that a step does not rewrite the course's objectives.
CREATE TABLE thread_parts (
    institution uuid NOT NULL DEFAULT current_institution(),
    thread      uuid NOT NULL,
    name        text NOT NULL,
    value       jsonb NOT NULL,
    PRIMARY KEY (institution, thread, name)
);

CREATE TABLE thread_events (
    institution uuid NOT NULL DEFAULT current_institution(),
    thread      uuid NOT NULL,
    number      bigint NOT NULL,
    -- Whole messages and tool calls, so that a stream never starts within one.
    events      jsonb NOT NULL,
    PRIMARY KEY (institution, thread, number)
);

-- The client's runs and messages that have been acted on, so that none is acted on twice.
CREATE TABLE thread_inputs (
    institution uuid NOT NULL DEFAULT current_institution(),
    thread      uuid NOT NULL,
    id          uuid NOT NULL,
    PRIMARY KEY (institution, thread, id)
);

CREATE TABLE batches (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY,
    course       uuid,
    thread       uuid NOT NULL,
    requested_by text NOT NULL,
    status       text NOT NULL,
    parameters   jsonb NOT NULL,
    estimate     jsonb NOT NULL,
    left_out     text[] NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX batches_in_order ON batches (institution, created_at, id);

CREATE TABLE runs (
    institution   uuid NOT NULL DEFAULT current_institution(),
    id            uuid PRIMARY KEY,
    course        uuid NOT NULL,
    thread        uuid NOT NULL,
    batch         uuid REFERENCES batches,
    -- Its batch's thread, or else its own. All that changes it holds that thread's lock.
    home          uuid NOT NULL,
    requested_by  text NOT NULL,
    specification jsonb NOT NULL,
    status        text NOT NULL,
    -- The next to take. Null once there is none.
    step          text,
    -- Rises whenever a person intervenes, which leaves any job at work on it with nothing to do.
    epoch         integer NOT NULL DEFAULT 0,
    state         jsonb NOT NULL,
    pause         jsonb,
    error         text,
    waiting       text,
    -- These three follow from the state, and are what a batch's queue shows.
    tries         integer NOT NULL,
    item          uuid,
    route         text,
    -- Null once a model with no price has been called.
    dollars       double precision DEFAULT 0,
    trace_id      text,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX runs_in_order ON runs (institution, created_at, id);
CREATE INDEX runs_of_batch ON runs (batch, created_at) WHERE batch IS NOT NULL;
CREATE INDEX runs_of_course ON runs (course, created_at, id);
CREATE INDEX runs_paused ON runs (institution) WHERE status = 'paused';

-- Where each run has put its key, so that the next takes the place that is used least.
CREATE TABLE key_places (
    institution uuid NOT NULL DEFAULT current_institution(),
    run         uuid PRIMARY KEY,
    course      uuid NOT NULL,
    place       integer NOT NULL
);
CREATE INDEX key_places_of_course ON key_places (course, place);

CREATE TABLE templates (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    course      uuid NOT NULL,
    name        text NOT NULL,
    parameters  jsonb NOT NULL,
    saved_by    text NOT NULL,
    UNIQUE (institution, course, name)
);

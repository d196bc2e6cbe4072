-- Copies of ingest's documents and chunks.
CREATE TABLE documents (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    course      uuid NOT NULL,
    title       text NOT NULL,
    kind        text NOT NULL,
    version     integer NOT NULL,
    -- Every batch of this version has arrived.
    complete    boolean NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (institution, id)
);

CREATE TABLE chunks (
    institution    uuid NOT NULL DEFAULT current_institution(),
    id             uuid NOT NULL,
    document       uuid NOT NULL,
    version        integer NOT NULL,
    position       integer NOT NULL,
    heading        text NOT NULL,
    page           integer,
    slide          integer,
    transcribed_by text,
    text           text NOT NULL,
    tokens         integer NOT NULL,
    emphasis       text[] NOT NULL,
    local_start    integer,
    -- The provider, once one has read it or has given up on it.
    read_by        text,
    problem        text,
    -- The objectives and class sessions that Claude saw in it.
    plans          jsonb,
    PRIMARY KEY (institution, id)
);
CREATE INDEX chunks_in_order ON chunks (document, position);

-- The standing decision on each task. It is kept apart from its subject, so it outlives a re-run.
CREATE TABLE verdicts (
    institution uuid NOT NULL DEFAULT current_institution(),
    task        uuid NOT NULL,
    sequence    bigint NOT NULL,
    kind        text NOT NULL,
    document    uuid,
    subject     uuid NOT NULL,
    parts       text[] NOT NULL,
    verdict     text NOT NULL,
    decided_by  uuid NOT NULL,
    decided_at  timestamptz NOT NULL,
    PRIMARY KEY (institution, task)
);
CREATE INDEX verdicts_on_subject ON verdicts (subject, document);

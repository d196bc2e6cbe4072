CREATE TABLE documents (
    institution     uuid NOT NULL DEFAULT current_institution(),
    id              uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    course          uuid NOT NULL,
    title           text NOT NULL,
    filename        text NOT NULL,
    kind            text NOT NULL,
    sha256          text NOT NULL,
    bytes           bigint NOT NULL,
    version         integer NOT NULL DEFAULT 1,
    -- The version that its chunks are from. It stays behind while a newer file is unread.
    chunked_version integer,
    -- The parser that last read it, or that it is waiting for.
    parser_version  integer NOT NULL,
    -- By a person, so no outside system can replace or withdraw it.
    uploaded        boolean NOT NULL DEFAULT false,
    withdrawn       boolean NOT NULL DEFAULT false,
    -- To the students of its course.
    released        boolean NOT NULL DEFAULT false,
    warnings        jsonb NOT NULL DEFAULT '[]',
    trace_id        text,
    version_at      timestamptz NOT NULL DEFAULT now(),
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX documents_by_content ON documents (course, sha256) WHERE NOT withdrawn;
CREATE INDEX documents_in_order ON documents (course, created_at, id);

CREATE TABLE versions (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL REFERENCES documents,
    version     integer NOT NULL,
    change      text NOT NULL,
    title       text NOT NULL,
    filename    text NOT NULL,
    kind        text NOT NULL,
    sha256      text NOT NULL,
    bytes       bigint NOT NULL,
    made_by     text NOT NULL,
    made_at     timestamptz NOT NULL DEFAULT now(),
    -- How many were kept, added and removed.
    chunks      jsonb,
    PRIMARY KEY (document, version)
);

-- A sample of each file's text as hashes, to tell a new version from a namesake.
CREATE TABLE wordings (
    institution uuid NOT NULL DEFAULT current_institution(),
    sha256      text NOT NULL,
    pairs       bigint[] NOT NULL,
    PRIMARY KEY (institution, sha256)
);

CREATE TABLE chunks (
    institution    uuid NOT NULL DEFAULT current_institution(),
    id             uuid PRIMARY KEY,
    document       uuid NOT NULL REFERENCES documents,
    position       integer NOT NULL,
    heading        text NOT NULL,
    page           integer,
    slide          integer,
    transcribed_by text,
    text           text NOT NULL,
    tokens         integer NOT NULL,
    emphasis       text[] NOT NULL,
    local_start    integer
);
CREATE INDEX chunks_in_order ON chunks (document, position);

CREATE TYPE progress AS ENUM ('running', 'failed', 'done');

-- The furthest that each service has reported for a version of a document.
CREATE TABLE reports (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL,
    version     integer NOT NULL,
    stage       text NOT NULL,
    state       progress NOT NULL,
    done        integer,
    total       integer,
    provider    text,
    detail      text,
    PRIMARY KEY (institution, document, version, stage)
);

-- What an outside system last sent under each of its own ids.
CREATE TABLE submissions (
    institution uuid NOT NULL DEFAULT current_institution(),
    integration uuid NOT NULL,
    sender_id   text NOT NULL,
    revision    bigint NOT NULL,
    -- Both are null once the sender has withdrawn it.
    document    uuid REFERENCES documents,
    sha256      text,
    PRIMARY KEY (integration, sender_id)
);
CREATE INDEX submissions_of_document ON submissions (document);

-- Outside events that are answered once it is known whether their file can be read.
CREATE TABLE waiting_senders (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL REFERENCES documents,
    version     integer NOT NULL,
    sender      jsonb NOT NULL
);
CREATE INDEX waiting_senders_of_document ON waiting_senders (document);

CREATE TABLE replays (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    created_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE replay_turns (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    replay      uuid NOT NULL REFERENCES replays,
    position    integer NOT NULL,
    document    uuid NOT NULL REFERENCES documents,
    outcome     text NOT NULL DEFAULT 'waiting',
    detail      text,
    chunks      jsonb,
    UNIQUE (replay, position)
);

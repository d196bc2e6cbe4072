-- Copies of what other services own, kept from their events.

CREATE TABLE syllabus_batches (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL,
    version     bigint NOT NULL,
    batch       integer NOT NULL,
    course      uuid NOT NULL,
    complete    boolean NOT NULL DEFAULT false,
    event       jsonb NOT NULL,
    PRIMARY KEY (institution, document, version, batch)
);
CREATE INDEX syllabus_batches_of_course ON syllabus_batches (course);

CREATE TABLE passages (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    document    uuid NOT NULL,
    version     bigint NOT NULL,
    course      uuid NOT NULL,
    kind        text NOT NULL,
    title       text NOT NULL,
    position    integer NOT NULL,
    citation    text NOT NULL,
    opening     text NOT NULL,
    words       text[] NOT NULL,
    PRIMARY KEY (institution, id)
);
CREATE INDEX passages_of_document ON passages (document, position);
CREATE INDEX passages_of_course ON passages (course);

CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    name        text NOT NULL,
    aliases     text[] NOT NULL,
    merged_into uuid,
    gone        boolean NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE linked_chunks (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE teachings (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    concept     uuid NOT NULL,
    confidence  double precision NOT NULL,
    verified_by uuid,
    verified_at timestamptz
);
CREATE INDEX teachings_of_chunk ON teachings (chunk);
CREATE INDEX teachings_of_concept ON teachings (concept);

CREATE TABLE items (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint[] NOT NULL,
    event       jsonb NOT NULL,
    PRIMARY KEY (institution, id)
);

-- Copies of ingest's documents and chunks.
CREATE TABLE documents (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    course      uuid NOT NULL,
    title       text NOT NULL,
    version     integer NOT NULL,
    -- Every batch of this version has arrived.
    complete    boolean NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE chunks (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    document    uuid NOT NULL,
    version     integer NOT NULL,
    position    integer NOT NULL,
    heading     text NOT NULL,
    page        integer,
    slide       integer,
    text        text NOT NULL,
    tokens      integer NOT NULL,
    -- The provider, once one has read it or has given up on it.
    read_by     text,
    problem     text,
    PRIMARY KEY (institution, id)
);
CREATE INDEX chunks_in_order ON chunks (document, position);

-- That a chunk teaches a concept, in the words of whoever read the chunk.
CREATE TABLE links (
    institution  uuid NOT NULL DEFAULT current_institution(),
    chunk        uuid NOT NULL,
    concept      uuid NOT NULL,
    document     uuid NOT NULL,
    course       uuid NOT NULL,
    name         text NOT NULL,
    aliases      text[] NOT NULL,
    folded_names text[] NOT NULL,
    term         text,
    type         text NOT NULL,
    definition   text NOT NULL,
    tags         jsonb NOT NULL,
    confidence   double precision NOT NULL,
    coverage     text NOT NULL,
    quote        text NOT NULL,
    provider     text NOT NULL,
    PRIMARY KEY (institution, chunk, concept),
    FOREIGN KEY (institution, chunk) REFERENCES chunks ON DELETE CASCADE
);
CREATE INDEX links_of_concept ON links (concept);
CREATE INDEX links_of_document ON links (document, concept);
CREATE INDEX links_of_course ON links (course, concept);

-- The standing decision on each task. It is kept apart from the links, so it outlives a re-run.
CREATE TABLE verdicts (
    institution uuid NOT NULL DEFAULT current_institution(),
    task        uuid NOT NULL,
    sequence    bigint NOT NULL,
    document    uuid NOT NULL,
    concept     uuid NOT NULL,
    chunks      uuid[] NOT NULL,
    verdict     text NOT NULL,
    decided_by  uuid NOT NULL,
    decided_at  timestamptz NOT NULL,
    PRIMARY KEY (institution, task)
);
CREATE INDEX verdicts_on_links ON verdicts (document, concept);

-- Each task as review was last told of it.
CREATE TABLE tasks (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    document    uuid NOT NULL,
    stated      jsonb NOT NULL,
    PRIMARY KEY (institution, id)
);
CREATE INDEX tasks_of_document ON tasks (document);

CREATE VIEW judged_links AS
SELECT links.*, standing.verdict, standing.decided_by, standing.decided_at,
       chunks.position, chunks.heading, chunks.page, chunks.slide, chunks.text,
       documents.title AS document_title
FROM links
JOIN chunks ON (chunks.institution, chunks.id) = (links.institution, links.chunk)
JOIN documents ON (documents.institution, documents.id) = (links.institution, links.document)
LEFT JOIN LATERAL (
    SELECT verdict, decided_by, decided_at FROM verdicts
    WHERE (verdicts.document, verdicts.concept) = (links.document, links.concept)
      AND links.chunk = ANY(verdicts.chunks) AND verdict <> 'undo'
    ORDER BY decided_at DESC LIMIT 1
) AS standing ON true;

-- The other chunks that held some of its text before a newer parser read its file.
ALTER TABLE chunks ADD formerly uuid[] NOT NULL DEFAULT '{}';

-- The chunks of each file that a document has had, so that going back to it gives the same ids.
CREATE TABLE former_readings (
    institution    uuid NOT NULL DEFAULT current_institution(),
    document       uuid NOT NULL REFERENCES documents,
    sha256         text NOT NULL,
    parser_version integer NOT NULL,
    chunks         jsonb NOT NULL,
    PRIMARY KEY (document, sha256)
);

ALTER TABLE documents
    -- The document whose next version it seems to be.
    ADD lookalike uuid REFERENCES documents,
    -- A person has said that it is a document of its own.
    ADD separate boolean NOT NULL DEFAULT false;

-- item-bank now keeps each chunk's place and text.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT institution, 'SendChunksAgain', jsonb_build_object('document', id), 'service:ingest', '', now()
FROM documents WHERE chunked_version IS NOT NULL;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

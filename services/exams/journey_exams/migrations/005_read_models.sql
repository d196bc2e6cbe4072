-- curriculum learns the terms of the exams that are here already.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM exams ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'Republish', '{}'::jsonb, 'service:exams', '', now() FROM exams
WHERE publication->'audience'->>'offering' IS NOT NULL;

-- What teachers have released to students, as ingest last published it.
CREATE TABLE released_passages (
    institution    uuid NOT NULL DEFAULT current_institution(),
    chunk          uuid PRIMARY KEY,
    course         uuid NOT NULL,
    document       uuid NOT NULL,
    version        bigint NOT NULL,
    document_title text NOT NULL,
    heading        text NOT NULL,
    page           integer,
    slide          integer,
    transcribed_by text,
    text           text NOT NULL
);
CREATE INDEX released_passages_of_course ON released_passages (course);
CREATE INDEX released_passages_of_document ON released_passages (document);

-- The runtime keeps courses among its read models.
DROP TABLE courses;

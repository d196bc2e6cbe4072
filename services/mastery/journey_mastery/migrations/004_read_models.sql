-- What accounts was last told: whether the student has records, and under which version.
ALTER TABLE students
    ADD COLUMN has_records boolean NOT NULL DEFAULT false,
    ADD COLUMN records_version bigint NOT NULL DEFAULT 0;

CREATE INDEX outcomes_of_student ON outcomes (student);

CREATE FUNCTION holds_records_of(wanted uuid) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (
        SELECT FROM aliases WHERE target = wanted AND EXISTS (
            SELECT FROM attempts WHERE student_alias = aliases.id AND stands AND NOT withdrawn
            OFFSET 0))
    OR EXISTS (SELECT FROM outcomes WHERE student = wanted)
    OR EXISTS (SELECT FROM interventions WHERE student = wanted);

UPDATE students SET has_records = true, records_version = 1 WHERE holds_records_of(id);

-- Review tasks are kept where the runtime keeps all that a service has published.
INSERT INTO announcements (institution, event_type, key, scope, event)
SELECT institution, 'journey.task.stated.v1', id, 'item-analysis/' || exam, task
FROM statistics_tasks;
DROP TABLE statistics_tasks;

INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM students ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'Republish', '{}'::jsonb, 'service:mastery', '', now() FROM students
WHERE has_records;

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

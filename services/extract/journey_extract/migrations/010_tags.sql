-- Concepts that a course's questions test, whether or not a passage teaches them.
CREATE TABLE tested (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    concept     uuid NOT NULL,
    PRIMARY KEY (institution, concept, course)
);

-- Stored concepts get the tags that they lack, and item-bank learns the tags of all of them.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM concepts ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, job.name, '{}'::jsonb, 'service:extract', '', now()
FROM concepts, unnest(ARRAY['TagConcepts', 'PublishTeaching']) AS job (name);

-- The latest that item-bank has said of each version of a question.
CREATE TABLE item_revisions (
    institution  uuid NOT NULL DEFAULT current_institution(),
    item         uuid NOT NULL,
    item_version integer NOT NULL,
    revision     bigint NOT NULL,
    PRIMARY KEY (institution, item, item_version)
);

-- The concepts that were made for drafts and approved questions. No passage need teach them.
CREATE TABLE tested (
    institution  uuid NOT NULL DEFAULT current_institution(),
    item         uuid NOT NULL,
    item_version integer NOT NULL,
    course       uuid NOT NULL,
    concept      uuid NOT NULL,
    PRIMARY KEY (institution, item, item_version, concept)
);
CREATE INDEX tested_by_concept ON tested (concept);

-- Stored concepts get the tags that they lack, and item-bank learns the tags of all of them.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM concepts ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, job.name, '{}'::jsonb, 'service:extract', '', now()
FROM concepts, unnest(ARRAY['TagConcepts', 'PublishTeaching']) AS job (name);

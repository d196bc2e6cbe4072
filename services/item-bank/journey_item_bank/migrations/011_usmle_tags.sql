ALTER TABLE items
    ADD own_usmle     jsonb NOT NULL DEFAULT '{}',
    ADD concept_usmle jsonb NOT NULL DEFAULT '{}',
    ADD stated_usmle  jsonb NOT NULL DEFAULT '{}';

ALTER TABLE concepts
    ADD usmle        jsonb NOT NULL DEFAULT '{}',
    ADD usmle_stated boolean NOT NULL DEFAULT false;

-- Stored items get tags. Their concepts stay as they are, and so do students' answers.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'TagItems', '{}'::jsonb, 'service:item-bank', '', now() FROM items;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

ALTER TABLE items
    ADD own_usmle     jsonb NOT NULL DEFAULT '{}',
    ADD concept_usmle jsonb NOT NULL DEFAULT '{}',
    ADD stated_usmle  jsonb NOT NULL DEFAULT '{}';

ALTER TABLE concepts
    ADD usmle        jsonb NOT NULL DEFAULT '{}',
    ADD usmle_stated boolean NOT NULL DEFAULT false;

-- Imported items get their tags, and a concept if they lack one. The others get their concepts' tags.
UPDATE items SET due = due + 1 WHERE original_concept IS NULL;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'ExamineItems', '{}'::jsonb, 'service:item-bank', '', now()
FROM items WHERE due > 0;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

-- Links to objectives that were reworded after a person confirmed them.
ALTER TABLE versions ADD COLUMN lapsed jsonb NOT NULL DEFAULT '[]';

-- What was preselected, or matched to a case's history, is judged again.
UPDATE items SET due = due + 1
WHERE placement @> '{"concepts": [{"confidence": 0.4}]}'
   OR placement @> '{"suggestions": [{"fits": true}]}'
      AND id IN (SELECT item FROM versions WHERE status = 'draft');
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'ExamineItems', '{}'::jsonb, 'service:item-bank', '', now()
FROM items WHERE due > 0;

-- Links that are here already take their objectives' present words.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT items.institution, 'CheckLinks', jsonb_build_object('course', course),
       'service:item-bank', '', now()
FROM versions JOIN items ON id = item WHERE status = 'approved' AND assesses <> '[]';
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

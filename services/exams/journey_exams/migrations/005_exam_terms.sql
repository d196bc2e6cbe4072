-- curriculum learns the terms of the exams that are here already.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM exams ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'Republish', '{}'::jsonb, 'service:exams', '', now() FROM exams
WHERE publication->'audience'->>'offering' IS NOT NULL;

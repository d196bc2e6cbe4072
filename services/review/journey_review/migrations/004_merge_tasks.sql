-- insights learns of the possible duplicates that wait for a decision already.
INSERT INTO job_turns (institution)
SELECT DISTINCT institution FROM tasks WHERE kind = 'same_concept' ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'Republish', '{}'::jsonb, 'service:review', '', now()
FROM tasks WHERE kind = 'same_concept';

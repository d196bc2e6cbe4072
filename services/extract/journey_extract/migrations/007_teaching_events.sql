-- Other services learn how the concepts that are here already are taught.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM concepts ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'PublishTeaching', '{}'::jsonb, 'service:extract', '', now()
FROM concepts;

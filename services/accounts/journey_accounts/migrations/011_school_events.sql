-- Other services learn the name, time zone, budget and memberships of each school that is here.
INSERT INTO job_turns (institution)
SELECT id FROM institutions WHERE id <> '00000000-0000-0000-0000-000000000000'
ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT id, 'Republish', '{}'::jsonb, 'service:accounts', '', now()
FROM institutions WHERE id <> '00000000-0000-0000-0000-000000000000';

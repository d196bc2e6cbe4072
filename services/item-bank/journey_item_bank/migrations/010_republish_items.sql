-- curriculum now keeps every version from its event, which has gained `drafted_at`.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'Republish', '{}'::jsonb, 'service:item-bank', '', now() FROM items;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

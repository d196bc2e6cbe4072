-- A retired version keeps its objectives in the graph, since students may have sat it.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'ProjectRetiredVersions', '{}'::jsonb, 'service:item-bank', '', now()
FROM versions WHERE status = 'retired' AND assesses <> '[]';
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

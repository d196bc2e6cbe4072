-- exams and mastery now keep the released passages themselves.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT institution, 'SendReleasedPassages', jsonb_build_object('document', id), 'service:ingest', '', now()
FROM documents WHERE released AND NOT withdrawn;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

-- Suggestions are judged for how well they fit, and tasks are stated again.
UPDATE refreshes SET wanted = wanted + 1;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM refreshes ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT institution, 'RefreshCourse', jsonb_build_object('course', course), 'service:curriculum', '', now()
FROM refreshes;

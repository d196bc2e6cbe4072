-- The last change that bears on placements. Stored ones stay until the course changes again.
ALTER TABLE refreshes ADD placing_wanted bigint NOT NULL DEFAULT 1;
UPDATE refreshes SET placing_wanted = wanted;

-- Suggestions are judged for how well they fit, and tasks are stated again.
UPDATE refreshes SET wanted = wanted + 1;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM refreshes ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT institution, 'RefreshCourse', jsonb_build_object('course', course), 'service:curriculum', '', now()
FROM refreshes;

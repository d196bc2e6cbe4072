ALTER TABLE offerings ADD COLUMN rolled_over_at timestamptz;

-- Other services learn of the courses that are here already.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM courses ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'AnnounceCourses', '{}'::jsonb, 'service:curriculum', '', now()
FROM courses;

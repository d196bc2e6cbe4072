-- Other services now keep copies of courses, outlines, term records and editions.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT institution, name, '{}'::jsonb, 'service:curriculum', '', now()
FROM (SELECT institution FROM courses UNION SELECT institution FROM editions) AS schools,
     unnest(ARRAY['Republish', 'AnnounceCourses']) AS name;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

-- A scan or a report that has asked sync-retry how far the graph is behind.
CREATE TABLE sync_checks (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY,
    is_scan      boolean NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    answer       jsonb
);

-- curriculum learns of the assessments that are here already.
INSERT INTO job_turns (institution)
SELECT DISTINCT institution FROM other_assessments ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'Republish', '{}'::jsonb, 'service:insights', '', now()
FROM other_assessments;

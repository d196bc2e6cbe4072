-- The term in which the offering was seen before its school year was over. One that was entered
-- afterwards is still being set up, and its year's last day closes nothing.
ALTER TABLE offerings ADD COLUMN running_in uuid;

-- An offering as it stood when its term ended.
CREATE TABLE term_records (
    institution   uuid NOT NULL DEFAULT current_institution(),
    offering      uuid PRIMARY KEY REFERENCES offerings ON DELETE CASCADE,
    recorded_at   timestamptz NOT NULL,
    cause         text NOT NULL,
    -- False while its year's last day has been moved ahead again, which may be a slip.
    in_force      boolean NOT NULL DEFAULT true,
    answers_from  timestamptz,
    answers_until timestamptz NOT NULL,
    -- The ids of its ILOs and objectives.
    holds         uuid[] NOT NULL,
    plan          jsonb NOT NULL,
    teaching      jsonb NOT NULL,
    evidence      jsonb NOT NULL
);

-- Of a year of study in its program, from 1.
ALTER TABLE units ADD COLUMN position integer;

INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'CloseEndedTerms', '{}'::jsonb, 'service:curriculum', '', now()
FROM offerings WHERE term IS NOT NULL
UNION ALL
SELECT DISTINCT institution, 'OrderYears', '{}'::jsonb, 'service:curriculum', '', now()
FROM units WHERE kind = 'year';
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

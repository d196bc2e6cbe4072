-- A domain is proposed only if at least three of a group's concepts, and 60% of them, are in it.
-- One that a person has approved stays.
CREATE OR REPLACE VIEW judged_groups AS
SELECT groups.institution, id, course, name, size,
       CASE WHEN verdict = 'approve' OR (agreement >= 0.6 AND round(agreement * size) >= 3)
            THEN proposed_domain END AS proposed_domain,
       agreement,
       coalesce(stated_domain, CASE WHEN verdict = 'approve' THEN proposed_domain END) AS domain,
       coalesce(stated_by, decided_by) AS verified_by,
       coalesce(stated_at, decided_at) AS verified_at, stated_domain IS NOT NULL AS is_stated
FROM groups
LEFT JOIN verdicts ON subject = id AND kind = 'concept_group' AND parts = ARRAY[proposed_domain];

-- Withdraws the domains and prerequisites that were proposed on too little.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM groups ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'RestructureCourse', jsonb_build_object('course', course),
       'service:extract', '', now()
FROM groups;

-- What could not be read faithfully of the file that a version came from.
ALTER TABLE versions ADD COLUMN remarks text[] NOT NULL DEFAULT '{}';
UPDATE versions SET remarks = ARRAY(SELECT jsonb_array_elements_text(provenance -> 'notes'))
WHERE imported_in IS NOT NULL AND provenance -> 'notes' <> '[]';

-- The tasks of a school's own drafts say which rules block them, and whether they have remarks.
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT items.institution, 'RestateOwnDrafts', '{}'::jsonb, 'service:item-bank', '', now()
FROM versions JOIN items ON id = item WHERE status = 'draft' AND original_concept IS NULL;
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM jobs ON CONFLICT DO NOTHING;

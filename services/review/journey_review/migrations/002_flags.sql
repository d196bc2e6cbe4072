-- A digest of the words that an approval stands behind.
ALTER TABLE decisions ADD COLUMN shown uuid;

-- Why someone must act, for a task that puts settled work in question.
ALTER TABLE tasks ADD COLUMN flag jsonb;
CREATE INDEX tasks_flagged ON tasks (institution, status, priority, id) WHERE flag IS NOT NULL;

UPDATE tasks
SET flag = jsonb_build_object('reason', split_part(evidence ->> 'summary', ' Approve to keep', 1))
WHERE kind = 'flagged_item';
UPDATE tasks SET flag = '{"reason": "The better students did not choose the key."}'
WHERE kind = 'item_statistics' AND 'miskey' = ANY(parts);

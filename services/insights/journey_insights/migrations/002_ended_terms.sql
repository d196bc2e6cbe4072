-- A removed assessment stays in the record of a term that had ended before.
ALTER TABLE other_assessments ADD COLUMN removed_at timestamptz;

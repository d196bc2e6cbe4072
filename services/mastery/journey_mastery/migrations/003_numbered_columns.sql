-- Set for a question number that a person has to link, whatever ids the bank has or gains.
ALTER TABLE aliases ADD COLUMN needs_link boolean NOT NULL DEFAULT false;

UPDATE aliases SET needs_link = true
WHERE kind = 'item' AND course IS NOT NULL AND target IS NULL
  AND name ~* '^(q|qu|question|item|no|#)?[ ._-]*[0-9]{1,3}[a-z]?$';

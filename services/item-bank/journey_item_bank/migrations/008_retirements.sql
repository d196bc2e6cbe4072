-- Where a version stood before a person retired its item, and which approval has replaced it.
ALTER TABLE versions ADD retired_from jsonb, ADD replaced_by integer;

-- A retired version that names who decided on it was once in use.
UPDATE versions SET replaced_by = (
    SELECT min(later.version) FROM versions AS later
    WHERE later.item = versions.item AND later.version > versions.version
      AND later.decided_by IS NOT NULL AND later.standing IN ('approved', 'retired'))
WHERE standing = 'retired' AND decided_by IS NOT NULL;

UPDATE versions SET retired_from = jsonb_build_object(
    'standing', 'approved', 'decided_by', decided_by, 'decided_at', decided_at)
WHERE standing = 'retired' AND decided_by IS NOT NULL AND replaced_by IS NULL;

-- Versions of one item may now cite different passages, so each has flags of its own.
ALTER TABLE versions ADD flags jsonb NOT NULL DEFAULT '[]';
UPDATE versions SET flags = items.flags FROM items WHERE id = item AND items.flags <> '[]';
ALTER TABLE items DROP flags;

-- By version, for those that tested other concepts than the item does now.
ALTER TABLE items ADD COLUMN version_targets jsonb NOT NULL DEFAULT '{}';

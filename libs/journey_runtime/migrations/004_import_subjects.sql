-- What the file was about, where its name and its course don't say: an exam's title.
ALTER TABLE import_records ADD COLUMN subjects text[] NOT NULL DEFAULT '{}';

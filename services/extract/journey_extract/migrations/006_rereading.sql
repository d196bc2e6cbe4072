ALTER TABLE chunks ADD formerly uuid[] NOT NULL DEFAULT '{}';

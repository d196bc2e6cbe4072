-- The other chunks that held some of its text before a newer parser read its file.
ALTER TABLE chunks ADD formerly uuid[] NOT NULL DEFAULT '{}';

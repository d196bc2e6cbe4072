-- Null for the reports that were there before.
ALTER TABLE reports ADD reported_at timestamptz;
ALTER TABLE reports ALTER reported_at SET DEFAULT now();

-- The decisions of one request have the same person and moment.
CREATE INDEX decisions_made_together ON decisions (decided_by, decided_at);

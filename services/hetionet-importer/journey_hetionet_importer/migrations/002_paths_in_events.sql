-- The next import sends each concept's relations again, now with its metapaths.
UPDATE imports SET made_from = NULL;

-- Those that gain no path are sent again too, for the new read models of other services.
INSERT INTO job_turns (institution) SELECT institution FROM imports ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT institution, 'Republish', '{}'::jsonb, 'service:hetionet-importer', '', now() FROM imports;

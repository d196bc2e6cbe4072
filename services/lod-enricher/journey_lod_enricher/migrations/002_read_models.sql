-- Hetionet's relations are a read model now.
INSERT INTO read_models (institution, event_type, key, version, batch, batches, event)
SELECT institution, 'journey.concept.related.v1', concept::text, version, 0, 1,
       jsonb_build_object('concept', concept, 'version', version, 'relations', relations)::text
FROM relations;
DROP TABLE relations;

-- generation learns of the terms that concepts have already.
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM concepts ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'AnnounceGroundings', '{}'::jsonb, 'service:lod-enricher', '', now()
FROM concepts;

-- The copy of chunks gains their places and texts, so that citations can follow them. ingest's
-- own migration sends them all again.
ALTER TABLE documents ADD course uuid, ADD title text NOT NULL DEFAULT '';
ALTER TABLE chunks
    ADD document uuid,
    -- The version of its document from which it has been there without a break.
    ADD since integer NOT NULL DEFAULT 0,
    ADD heading text NOT NULL DEFAULT '',
    ADD page integer,
    ADD slide integer,
    ADD transcribed_by text,
    ADD text text NOT NULL DEFAULT '',
    ADD earlier_texts text[] NOT NULL DEFAULT '{}',
    ADD formerly uuid[] NOT NULL DEFAULT '{}';
UPDATE chunks SET document = citations.document FROM citations
WHERE (citations.institution, chunk) = (chunks.institution, id);
CREATE INDEX chunks_of_document ON chunks (document);

-- Null for a passage behind a wrong option, of which a draft names only the chunk.
ALTER TABLE citations ALTER document DROP NOT NULL;
INSERT INTO citations (institution, item, chunk)
SELECT institution, id, (link ->> 'chunk')::uuid FROM items, jsonb_array_elements(related) AS link
ON CONFLICT DO NOTHING;

ALTER TABLE versions
    -- Its sources in their present places. Null while they are as it cited them.
    ADD cited jsonb,
    -- The quotes that this version has in the place of those that had changed.
    ADD recited jsonb NOT NULL DEFAULT '[]';

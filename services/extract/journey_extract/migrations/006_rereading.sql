ALTER TABLE chunks
    ADD formerly uuid[] NOT NULL DEFAULT '{}',
    -- The text that its links were made from, until they have followed a newer reading of its file.
    ADD linked_text text;

-- The chunk in which it was proposed, if it has since moved with its words. Verdicts name that one.
ALTER TABLE links ADD first_chunk uuid;

CREATE OR REPLACE VIEW judged_links AS
SELECT links.institution, chunk, proposed, concept, links.formerly, links.document, links.course,
       links.name, links.aliases, links.term, links.type, links.definition, links.tags,
       confidence, coverage, quote, provider, links.stated_by,
       standing.verdict, standing.decided_by, standing.decided_at,
       chunks.position, chunks.heading, chunks.page, chunks.slide, chunks.transcribed_by,
       chunks.text, documents.title AS document_title,
       CASE WHEN links.concept <> links.proposed OR concepts.stated ? 'name'
            THEN concepts.name ELSE links.name END AS title,
       first_chunk
FROM links
JOIN chunks ON (chunks.institution, chunks.id) = (links.institution, links.chunk)
JOIN documents ON (documents.institution, documents.id) = (links.institution, links.document)
JOIN concepts ON (concepts.institution, concepts.id) = (links.institution, links.concept)
LEFT JOIN LATERAL (
    SELECT verdict, decided_by, decided_at FROM verdicts
    WHERE (verdicts.subject, verdicts.document) = (links.proposed, links.document)
      AND verdicts.kind IN ('concept_link', 'doubtful_concept_link')
      AND coalesce(first_chunk, links.chunk)::text = ANY(verdicts.parts) AND verdict <> 'undo'
    ORDER BY decided_at DESC LIMIT 1
) AS standing ON true;

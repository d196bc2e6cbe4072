-- All three are null for a link that a person stated, and for one stored before ranking began.
ALTER TABLE links
    -- What its reader gave it. `confidence` also reflects what the whole document is about.
    ADD read_confidence double precision,
    -- It is among the passages that a teacher is asked to confirm for a main concept.
    ADD is_main boolean,
    -- Its concept's place in the document, from 1.
    ADD rank integer;

-- Mentions that a person has made main concepts. They stay so in the document's later versions.
CREATE TABLE promotions (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL,
    proposed    uuid NOT NULL,
    PRIMARY KEY (institution, document, proposed)
);

CREATE OR REPLACE VIEW judged_links AS
SELECT links.institution, chunk, proposed, concept, links.formerly, links.document, links.course,
       links.name, links.aliases, links.term, links.type, links.definition, links.tags,
       confidence, coverage, quote, provider, links.stated_by,
       standing.verdict, standing.decided_by, standing.decided_at,
       chunks.position, chunks.heading, chunks.page, chunks.slide, chunks.transcribed_by,
       chunks.text, documents.title AS document_title,
       CASE WHEN links.concept <> links.proposed OR concepts.stated ? 'name'
            THEN concepts.name ELSE links.name END AS title,
       first_chunk, read_confidence, is_main, rank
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

-- The register. A row is never deleted, so a merge or a person's wording outlives its sources.
CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    -- As its best link describes it, with what a person has stated laid over that.
    name        text NOT NULL,
    aliases     text[] NOT NULL DEFAULT '{}',
    type        text NOT NULL,
    term        text,
    definition  text NOT NULL DEFAULT '',
    tags        jsonb NOT NULL DEFAULT '[]',
    stated      jsonb NOT NULL DEFAULT '{}',
    stated_by   uuid,
    -- Something teaches it or names it.
    live        boolean NOT NULL DEFAULT true,
    merged_into uuid,
    -- A person's id, "synonym" or "cosine".
    merged_by   text,
    -- The end of the chain of merges: its own id if it is not merged.
    canonical   uuid NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (institution, id)
);
CREATE INDEX concepts_by_canonical ON concepts (canonical);
CREATE INDEX concepts_merged_into ON concepts (merged_into) WHERE merged_into IS NOT NULL;

-- What a passage or a person calls a concept. Abbreviations mean too many things to be here.
CREATE TABLE names (
    institution uuid NOT NULL DEFAULT current_institution(),
    folded      text NOT NULL,
    concept     uuid NOT NULL,
    is_alias    boolean NOT NULL,
    chunk       uuid,
    FOREIGN KEY (institution, chunk) REFERENCES chunks ON DELETE CASCADE
);
CREATE INDEX names_folded ON names (folded);
CREATE INDEX names_of_concept ON names (concept);
CREATE INDEX names_of_chunk ON names (chunk);

-- Concepts that a person has added to a course.
CREATE TABLE additions (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    concept     uuid NOT NULL,
    PRIMARY KEY (institution, concept, course)
);

-- That a chunk teaches a concept, in the words of whoever read the chunk.
CREATE TABLE links (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    -- The concept that was named. It never changes.
    proposed    uuid NOT NULL,
    -- The concept that it belongs to after splits and merges, and those that it has belonged to.
    concept     uuid NOT NULL,
    formerly    uuid[] NOT NULL DEFAULT '{}',
    document    uuid NOT NULL,
    course      uuid NOT NULL,
    name        text NOT NULL,
    aliases     text[] NOT NULL,
    term        text,
    type        text NOT NULL,
    definition  text NOT NULL,
    tags        jsonb NOT NULL,
    confidence  double precision NOT NULL,
    coverage    text NOT NULL,
    quote       text NOT NULL,
    provider    text NOT NULL,
    stated_by   uuid,
    PRIMARY KEY (institution, chunk, proposed),
    FOREIGN KEY (institution, chunk) REFERENCES chunks ON DELETE CASCADE
);
CREATE INDEX links_of_concept ON links (concept);
CREATE INDEX links_of_document ON links (document, proposed);
CREATE INDEX links_of_course ON links (course, concept);

-- What a chunk states about two concepts.
CREATE TABLE relations (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    start_named uuid NOT NULL,
    type        text NOT NULL,
    end_named   uuid NOT NULL,
    document    uuid NOT NULL,
    course      uuid NOT NULL,
    confidence  double precision NOT NULL,
    quote       text NOT NULL,
    provider    text NOT NULL,
    PRIMARY KEY (institution, chunk, start_named, type, end_named),
    FOREIGN KEY (institution, chunk) REFERENCES chunks ON DELETE CASCADE
);
CREATE INDEX relations_from ON relations (start_named);
CREATE INDEX relations_to ON relations (end_named);
CREATE INDEX relations_of_document ON relations (document);

-- Relations that a person has struck out. They outlive their chunk, which may come back.
CREATE TABLE struck_relations (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    start_named uuid NOT NULL,
    type        text NOT NULL,
    end_named   uuid NOT NULL,
    PRIMARY KEY (institution, chunk, start_named, type, end_named)
);

-- A split: in this chunk, or this whole document, what was named means another concept.
CREATE TABLE moves (
    institution uuid NOT NULL DEFAULT current_institution(),
    source      uuid NOT NULL,
    named       uuid NOT NULL,
    concept     uuid NOT NULL,
    PRIMARY KEY (institution, source, named)
);

-- Concepts that a person has parted, which software never joins again. Each pair is here twice.
CREATE TABLE kept_apart (
    institution uuid NOT NULL DEFAULT current_institution(),
    one         uuid NOT NULL,
    other       uuid NOT NULL,
    PRIMARY KEY (institution, one, other)
);

-- A copy of each concept's standard term, which lod-enricher owns.
CREATE TABLE groundings (
    institution uuid NOT NULL DEFAULT current_institution(),
    concept     uuid NOT NULL,
    version     bigint NOT NULL,
    term        text,
    PRIMARY KEY (institution, concept)
);
CREATE INDEX groundings_by_term ON groundings (term);

-- Doubts about identity, which a person settles.
CREATE TABLE doubts (
    institution    uuid NOT NULL DEFAULT current_institution(),
    kind           text NOT NULL,
    document       uuid NOT NULL,
    chunk          uuid NOT NULL,
    proposed       uuid NOT NULL,
    other_chunk    uuid NOT NULL,
    other_proposed uuid NOT NULL,
    provider       text NOT NULL,
    cosine         double precision NOT NULL,
    PRIMARY KEY (institution, kind, document, proposed)
);

-- Under row-level security, a bare coalesce would keep the key's index from being used.
CREATE FUNCTION meant(named uuid, in_chunk uuid, in_document uuid) RETURNS uuid
LANGUAGE sql STABLE
RETURN (
    SELECT canonical FROM concepts WHERE id = (SELECT coalesce(
        (SELECT concept FROM moves WHERE source = in_chunk AND moves.named = meant.named),
        (SELECT concept FROM moves WHERE source = in_document AND moves.named = meant.named),
        meant.named))
);

CREATE VIEW judged_links AS
SELECT links.*, standing.verdict, standing.decided_by, standing.decided_at,
       chunks.position, chunks.heading, chunks.page, chunks.slide, chunks.transcribed_by,
       chunks.text, documents.title AS document_title,
       CASE WHEN links.concept <> links.proposed OR concepts.stated ? 'name'
            THEN concepts.name ELSE links.name END AS title
FROM links
JOIN chunks ON (chunks.institution, chunks.id) = (links.institution, links.chunk)
JOIN documents ON (documents.institution, documents.id) = (links.institution, links.document)
JOIN concepts ON (concepts.institution, concepts.id) = (links.institution, links.concept)
LEFT JOIN LATERAL (
    SELECT verdict, decided_by, decided_at FROM verdicts
    WHERE (verdicts.subject, verdicts.document) = (links.proposed, links.document)
      AND verdicts.kind IN ('concept_link', 'doubtful_concept_link')
      AND links.chunk::text = ANY(verdicts.parts) AND verdict <> 'undo'
    ORDER BY decided_at DESC LIMIT 1
) AS standing ON true;

CREATE VIEW standing_relations AS
SELECT relations.*, meant(start_named, chunk, document) AS start_concept,
       meant(end_named, chunk, document) AS end_concept
FROM relations
WHERE NOT EXISTS (
    SELECT FROM struck_relations AS struck
    WHERE (struck.chunk, struck.start_named, struck.type, struck.end_named)
        = (relations.chunk, relations.start_named, relations.type, relations.end_named)
);

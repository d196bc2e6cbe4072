-- A copy of extract's concepts and links. Events come in any order, so there are no foreign keys.
CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    -- Its own id, unless it was merged into another.
    counts_as   uuid NOT NULL,
    PRIMARY KEY (institution, id)
);
CREATE INDEX concepts_merged ON concepts (counts_as);

CREATE TABLE concept_names (
    institution uuid NOT NULL DEFAULT current_institution(),
    -- The name, folded.
    key         text COLLATE "C" NOT NULL,
    concept     uuid NOT NULL,
    PRIMARY KEY (institution, key, concept)
);
CREATE INDEX concept_names_of_concept ON concept_names (concept);

CREATE TABLE links (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    concept     uuid NOT NULL,
    confidence  double precision NOT NULL,
    verified    boolean NOT NULL,
    PRIMARY KEY (institution, chunk, concept)
);
CREATE INDEX links_to_concept ON links (concept) INCLUDE (institution, chunk, confidence, verified);

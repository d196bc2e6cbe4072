-- The textbooks that have a chunk graph, and the version that it was made from.
CREATE TABLE chunk_graphs (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL,
    version     integer NOT NULL,
    provider    text NOT NULL,
    warnings    text[] NOT NULL,
    PRIMARY KEY (institution, document)
);

-- Each passage's part of one. A row outlives its chunk until its patch has been emptied.
CREATE TABLE chunk_graph_passages (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    document    uuid NOT NULL,
    difficulty  integer NOT NULL CHECK (difficulty BETWEEN 1 AND 5),
    exercises   jsonb NOT NULL,
    -- Those that start at the passage or at one of its exercises.
    edges       jsonb NOT NULL,
    -- The concepts that they reach, as the document named them, before any merge or split.
    named       uuid[] NOT NULL,
    PRIMARY KEY (institution, chunk)
);
CREATE INDEX chunk_graph_passages_of_document ON chunk_graph_passages (document);

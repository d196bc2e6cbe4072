CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;

-- A copy of ingest's chunks.
CREATE TABLE passages (
    institution    uuid NOT NULL DEFAULT current_institution(),
    id             uuid NOT NULL,
    document       uuid NOT NULL,
    version        integer NOT NULL,
    course         uuid NOT NULL,
    document_title text NOT NULL,
    heading        text NOT NULL,
    page           integer,
    slide          integer,
    transcribed_by text,
    text           text NOT NULL,
    -- Of what the model reads, so that equal passages share their vectors and are paid for once.
    input_hash     text NOT NULL,
    PRIMARY KEY (institution, id)
);
CREATE INDEX passages_of_document ON passages (document);
CREATE INDEX passages_of_course ON passages (institution, course) INCLUDE (input_hash);
CREATE INDEX passages_by_input ON passages (institution, input_hash);

CREATE TABLE vectors (
    institution uuid NOT NULL DEFAULT current_institution(),
    input_hash  text NOT NULL,
    model       text NOT NULL,
    -- A passage that is longer than the model reads has several windows.
    part        integer NOT NULL,
    dimensions  integer NOT NULL,
    embedding   vector NOT NULL,
    PRIMARY KEY (institution, input_hash, model, part)
);
-- Out of line, a vector would cost a look-up each time it is compared.
ALTER TABLE vectors ALTER embedding SET STORAGE MAIN;
CREATE INDEX vectors_of_384 ON vectors USING hnsw ((embedding::vector(384)) vector_cosine_ops)
    WHERE dimensions = 384;
CREATE INDEX vectors_of_1024 ON vectors USING hnsw ((embedding::vector(1024)) vector_cosine_ops)
    WHERE dimensions = 1024;

-- Every name that extract has asked about, with the vector of the model that read it last.
CREATE TABLE names (
    institution uuid NOT NULL DEFAULT current_institution(),
    -- Derived from the name, which may be too long for an index.
    id          uuid NOT NULL,
    name        text NOT NULL,
    model       text NOT NULL,
    dimensions  integer NOT NULL,
    embedding   vector NOT NULL,
    PRIMARY KEY (institution, id)
);
-- Out of line, a vector would cost a look-up each time it is compared.
ALTER TABLE names ALTER embedding SET STORAGE MAIN;
CREATE INDEX names_of_384 ON names USING hnsw ((embedding::vector(384)) vector_cosine_ops)
    WHERE dimensions = 384;
CREATE INDEX names_of_1024 ON names USING hnsw ((embedding::vector(1024)) vector_cosine_ops)
    WHERE dimensions = 1024;

-- The class sessions and objectives that a document states.
CREATE TABLE syllabi (
    institution      uuid NOT NULL DEFAULT current_institution(),
    document         uuid NOT NULL,
    version          integer NOT NULL DEFAULT 1,
    document_version integer NOT NULL,
    found            jsonb NOT NULL,
    PRIMARY KEY (institution, document)
);

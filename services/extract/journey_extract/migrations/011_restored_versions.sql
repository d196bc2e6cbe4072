-- Each text that a document has had, so that a version which restores one is known as such.
CREATE TABLE document_texts (
    institution uuid NOT NULL DEFAULT current_institution(),
    document    uuid NOT NULL,
    digest      uuid NOT NULL,
    first_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (institution, document, digest)
);

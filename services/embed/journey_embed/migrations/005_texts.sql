-- Never searched, only handed out. The id comes from the model and the text.
CREATE TABLE text_vectors (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    vector      bytea NOT NULL,
    PRIMARY KEY (institution, id)
);

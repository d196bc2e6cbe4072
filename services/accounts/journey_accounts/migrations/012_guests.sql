-- Instructors who have no account.
CREATE TABLE guests (
    institution uuid NOT NULL DEFAULT current_institution() REFERENCES institutions,
    id          uuid NOT NULL,
    name        text NOT NULL,
    PRIMARY KEY (institution, id)
);

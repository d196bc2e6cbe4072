-- What a person, a course or the school was called, so that the audit log reads as it did then.
CREATE TABLE former_names (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    -- Infinity for the last name of a person who has been removed.
    until       timestamptz NOT NULL,
    name        text NOT NULL,
    -- A person's.
    email       text,
    -- A course's.
    code        text,
    PRIMARY KEY (institution, id, until)
);

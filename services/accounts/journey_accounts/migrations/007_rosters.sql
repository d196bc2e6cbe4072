-- The password of someone whose address an import changed. It opens nothing, and an undo restores it.
CREATE TABLE former_passwords (
    institution uuid NOT NULL DEFAULT current_institution(),
    import      uuid NOT NULL,
    person      uuid NOT NULL REFERENCES people ON DELETE CASCADE,
    hash        text NOT NULL,
    PRIMARY KEY (person, import)
);

-- A digest of each erased student's address, so that an old roster does not bring them back.
CREATE TABLE erased_addresses (
    institution uuid NOT NULL DEFAULT current_institution(),
    mark        uuid PRIMARY KEY
);

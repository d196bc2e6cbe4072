-- Every version of each item, from which a term's record is made. item-bank sends them all again.
CREATE TABLE item_versions (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL,
    version     integer NOT NULL,
    revision    bigint NOT NULL,
    course      uuid NOT NULL,
    -- Null unless it is in use, or once was.
    approved    jsonb,
    PRIMARY KEY (institution, item, version)
);
CREATE INDEX item_versions_of_course ON item_versions (course);

-- A school's own shells, and its changes to those that are shipped.
CREATE TABLE shells (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          text NOT NULL,
    shell       jsonb NOT NULL,
    PRIMARY KEY (institution, id)
);

-- A copy of extract's, each of which has a proficiency variable.
CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    type        text NOT NULL,
    stands      boolean NOT NULL,
    PRIMARY KEY (institution, id)
);

-- The misconceptions that each version's distractors aim at, while it is approved.
CREATE TABLE aimed_at (
    institution    uuid NOT NULL DEFAULT current_institution(),
    item           uuid NOT NULL,
    item_version   integer NOT NULL,
    revision       bigint NOT NULL,
    concept        uuid,
    misconceptions text[] NOT NULL,
    approved_by    uuid,
    PRIMARY KEY (institution, item, item_version)
);
CREATE INDEX aimed_at_concept ON aimed_at (concept);

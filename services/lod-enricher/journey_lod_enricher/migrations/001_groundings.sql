-- A copy of each concept from extract, with its grounding.
CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    name        text NOT NULL,
    aliases     text[] NOT NULL,
    type        text NOT NULL,
    stands      boolean NOT NULL,
    -- It is due while these differ, so a change during a look-up is not lost.
    changes     bigint NOT NULL DEFAULT 1,
    looked_up   bigint NOT NULL DEFAULT 0,
    -- Which sources there were at the last look-up.
    sources     text,
    -- Null unless it is confirmed or sure.
    grounding   jsonb,
    -- A person's word, which outlives every look-up.
    stated      jsonb,
    PRIMARY KEY (institution, id)
);
CREATE INDEX concepts_due ON concepts (institution, id) WHERE changes <> looked_up;

CREATE TABLE relations (
    institution uuid NOT NULL DEFAULT current_institution(),
    concept     uuid NOT NULL,
    version     bigint NOT NULL,
    relations   jsonb NOT NULL,
    PRIMARY KEY (institution, concept)
);

CREATE TABLE verdicts (
    institution uuid NOT NULL DEFAULT current_institution(),
    task        uuid NOT NULL,
    sequence    bigint NOT NULL,
    PRIMARY KEY (institution, task)
);

-- These two are the platform's: all schools share the terms, and the key to UMLS.
CREATE TABLE terms (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          text NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE umls_replies (
    institution uuid NOT NULL DEFAULT current_institution(),
    path        text NOT NULL,
    result      text NOT NULL,
    fetched_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, path)
);
CREATE INDEX umls_replies_by_age ON umls_replies (fetched_at);

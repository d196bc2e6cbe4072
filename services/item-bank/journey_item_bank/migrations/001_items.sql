CREATE TABLE items (
    institution      uuid NOT NULL DEFAULT current_institution(),
    id               uuid PRIMARY KEY,
    course           uuid NOT NULL,
    original_concept uuid NOT NULL,
    run              uuid,
    requested_by     text NOT NULL,
    related          jsonb NOT NULL,
    created_at       timestamptz NOT NULL DEFAULT now(),
    -- What follows comes from its sources, which all its versions share.
    linked_concept   uuid NOT NULL,
    concept          uuid NOT NULL,
    concept_name     text NOT NULL,
    unverified       uuid[] NOT NULL DEFAULT '{}',
    flags            jsonb NOT NULL DEFAULT '[]'
);
CREATE INDEX items_in_order ON items (institution, created_at, id);
CREATE INDEX items_of_concept ON items (concept);
CREATE INDEX items_of_linked_concept ON items (linked_concept);

CREATE TABLE citations (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL REFERENCES items ON DELETE CASCADE,
    chunk       uuid NOT NULL,
    document    uuid NOT NULL,
    PRIMARY KEY (item, chunk)
);
CREATE INDEX citations_of_chunk ON citations (chunk);
CREATE INDEX citations_of_document ON citations (document);

CREATE TABLE versions (
    institution       uuid NOT NULL DEFAULT current_institution(),
    item              uuid NOT NULL REFERENCES items,
    version           integer NOT NULL,
    content           jsonb NOT NULL,
    provider          text NOT NULL,
    edited_by         uuid,
    -- Only what follows ever changes.
    revision          bigint NOT NULL DEFAULT 1,
    -- Where the decisions on its own task have left it.
    standing          text NOT NULL DEFAULT 'draft',
    task_version      bigint NOT NULL DEFAULT 1,
    -- The highest decision that has arrived, whether or not it has been applied.
    sequence          bigint NOT NULL DEFAULT 0,
    decided_by        uuid,
    decided_at        timestamptz,
    -- Null until it has been flagged while in use.
    flag_task_version bigint,
    flag_decision     jsonb,
    -- Follows from standing and flag_decision, and is stored so that lists can filter by it.
    status            text NOT NULL DEFAULT 'draft',
    PRIMARY KEY (item, version)
);
CREATE TRIGGER immutable BEFORE DELETE OR
    UPDATE OF item, version, content, provider, edited_by ON versions
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- Decisions that came before their item, as when a restored bank is filled again.
CREATE TABLE early_decisions (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL,
    decision    jsonb NOT NULL
);
CREATE INDEX early_decisions_of_item ON early_decisions (item);

-- The rest are copies of what ingest and extract publish, cited or not, as a draft may come late.

-- The latest version of each document of which every batch has arrived.
CREATE TABLE documents (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     integer NOT NULL,
    withdrawn   boolean NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE chunks (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid NOT NULL,
    -- The chunk has left its document once this version or a later one has arrived whole.
    missing_from integer NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE chunk_links (
    institution uuid NOT NULL DEFAULT current_institution(),
    chunk       uuid NOT NULL,
    version     bigint NOT NULL,
    links       jsonb NOT NULL,
    PRIMARY KEY (institution, chunk)
);

CREATE TABLE concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    name        text NOT NULL,
    merged_into uuid,
    PRIMARY KEY (institution, id)
);

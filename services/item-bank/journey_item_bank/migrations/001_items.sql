CREATE TABLE items (
    institution      uuid NOT NULL DEFAULT current_institution(),
    id               uuid PRIMARY KEY,
    course           uuid NOT NULL,
    -- These two are null for an imported item.
    original_concept uuid,
    run              uuid,
    requested_by     text NOT NULL,
    related          jsonb NOT NULL,
    outside_id       text,
    created_at       timestamptz NOT NULL,
    -- What follows changes, and all its versions share it.
    use              text NOT NULL,
    category         text NOT NULL,
    tags             text[] NOT NULL,
    placement        jsonb NOT NULL,
    -- Of what the last import said, so that the same file again undoes no one's edit.
    import_digest    uuid,
    linked_concept   uuid,
    concept_name     text NOT NULL,
    targets          jsonb NOT NULL,
    -- Every concept whose rename or merge it has to follow.
    followed         uuid[] NOT NULL,
    unverified       uuid[] NOT NULL,
    flags            jsonb NOT NULL,
    -- Above 0 while it waits to be examined. Each new cause adds 1.
    due              integer NOT NULL DEFAULT 0
);
CREATE INDEX items_in_order ON items (institution, created_at, id);
CREATE INDEX items_of_course ON items (course, created_at, id);
CREATE INDEX items_due ON items (institution, created_at) WHERE due > 0;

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
    imported_in       uuid,
    appraisal         jsonb NOT NULL,
    provenance        jsonb NOT NULL,
    -- In lower case, for searching.
    words             text NOT NULL,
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
    -- Whether it has been tagged and compared with the bank. Its task waits for that.
    examined          boolean NOT NULL,
    profile           jsonb,
    repeats           jsonb NOT NULL,
    waivers           jsonb NOT NULL,
    assesses          jsonb NOT NULL,
    -- Follows from standing and flag_decision, and is stored so that lists can filter by it.
    status            text NOT NULL DEFAULT 'draft',
    PRIMARY KEY (item, version)
);
CREATE TRIGGER immutable BEFORE DELETE OR
    UPDATE OF item, version, content, provider, edited_by, appraisal, provenance ON versions
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

CREATE INDEX versions_of_import ON versions (imported_in) WHERE imported_in IS NOT NULL;

CREATE TABLE images (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    id          uuid NOT NULL,
    suffix      text NOT NULL,
    data        bytea NOT NULL,
    PRIMARY KEY (institution, course, id)
);

CREATE TABLE comments (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    item        uuid NOT NULL REFERENCES items,
    version     integer NOT NULL,
    text        text NOT NULL,
    written_by  uuid NOT NULL,
    written_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX comments_on_item ON comments (item, written_at);

CREATE TABLE imports (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    course      uuid NOT NULL,
    report      jsonb NOT NULL
);

-- The runs whose edits have become versions, so that one that comes again adds none.
CREATE TABLE revisions (
    institution uuid NOT NULL DEFAULT current_institution(),
    run         uuid PRIMARY KEY
);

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

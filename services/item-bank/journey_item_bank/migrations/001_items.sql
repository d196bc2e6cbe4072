CREATE TABLE items (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY,
    course       uuid NOT NULL,
    concept      uuid NOT NULL,
    concept_name text NOT NULL,
    run          uuid,
    requested_by text NOT NULL,
    related      jsonb NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX items_in_order ON items (institution, created_at, id);

CREATE TABLE versions (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL REFERENCES items,
    version     integer NOT NULL,
    content     jsonb NOT NULL,
    provider    text NOT NULL,
    edited_by   uuid,
    -- Only what follows ever changes.
    status      text NOT NULL DEFAULT 'draft',
    revision    integer NOT NULL DEFAULT 1,
    -- The highest decision that has arrived, whether or not it has been applied.
    sequence    bigint NOT NULL DEFAULT 0,
    decided_by  uuid,
    decided_at  timestamptz,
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

-- Each import that this service has applied.
CREATE TABLE import_records (
    id            uuid PRIMARY KEY,
    institution   uuid NOT NULL DEFAULT current_institution(),
    kind          text NOT NULL,
    filename      text NOT NULL,
    sha256        text,
    courses       uuid[] NOT NULL,
    imported_by   uuid,
    -- Not the transaction's start: an import that waited for another's lock came after it.
    imported_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    counts        jsonb NOT NULL,
    total_changes integer NOT NULL,
    status        text NOT NULL DEFAULT 'applied'
                  CHECK (status IN ('applied', 'partly_undone', 'undone')),
    undone_by     uuid,
    undone_at     timestamptz
);
CREATE INDEX import_records_by_time ON import_records (institution, imported_at, id);

CREATE TABLE import_changes (
    id          uuid PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    import      uuid NOT NULL REFERENCES import_records,
    position    integer NOT NULL,
    -- What people see of it. The next three are what an undo needs.
    shown       jsonb NOT NULL,
    key         text NOT NULL,
    before      jsonb,
    after       jsonb,
    -- Erasing any of these students deletes the row.
    students    uuid[] NOT NULL,
    undone      boolean NOT NULL DEFAULT false
);
CREATE INDEX import_changes_in_order ON import_changes (import, position, id);
CREATE INDEX import_changes_of_institution ON import_changes (institution);

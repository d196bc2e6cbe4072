CREATE TABLE golden_sets (
    institution uuid PRIMARY KEY DEFAULT current_institution(),
    -- Each choice of items starts a new baseline.
    edition     uuid NOT NULL,
    items       jsonb NOT NULL
);

CREATE TABLE golden_scorings (
    institution uuid NOT NULL DEFAULT current_institution(),
    batch       uuid PRIMARY KEY REFERENCES batches,
    edition     uuid NOT NULL,
    -- Null until its batch has ended.
    result      jsonb,
    started_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);

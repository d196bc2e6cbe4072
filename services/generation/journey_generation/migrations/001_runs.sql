CREATE TABLE runs (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    course       uuid NOT NULL,
    concept      uuid NOT NULL,
    concept_name text NOT NULL,
    requested_by text NOT NULL,
    status       text NOT NULL DEFAULT 'running',
    error        text,
    waiting      text,
    -- What the finished steps have produced, and their names.
    state        jsonb NOT NULL DEFAULT '{}',
    steps_done   text[] NOT NULL DEFAULT '{}',
    trace_id     text,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX runs_in_order ON runs (institution, created_at, id);

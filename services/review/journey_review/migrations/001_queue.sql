CREATE TABLE tasks (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    owner       text NOT NULL,
    kind        text NOT NULL,
    course      uuid NOT NULL,
    document    uuid,
    subject     uuid NOT NULL,
    parts       text[] NOT NULL,
    title       text NOT NULL,
    evidence    jsonb NOT NULL,
    priority    double precision NOT NULL,
    closed      boolean NOT NULL,
    -- Follows from closed and the decisions, and is stored so that the queue has an index.
    status      text NOT NULL DEFAULT 'open',
    PRIMARY KEY (institution, id)
);
CREATE INDEX tasks_in_order ON tasks (institution, status, priority, id);
CREATE INDEX tasks_of_course ON tasks (course, status, priority, id);
CREATE INDEX tasks_of_document ON tasks (document);

-- Who decided what. Undoing is another row.
CREATE TABLE decisions (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    task        uuid NOT NULL,
    sequence    bigint NOT NULL,
    verdict     text NOT NULL,
    reason      text,
    parts       text[] NOT NULL,
    decided_by  uuid NOT NULL,
    decided_at  timestamptz NOT NULL DEFAULT now(),
    -- What became of it.
    outcome     text,
    problem     text,
    in_graph    boolean NOT NULL DEFAULT false,
    UNIQUE (institution, task, sequence),
    FOREIGN KEY (institution, task) REFERENCES tasks
);
CREATE INDEX decisions_unanswered ON decisions (institution) WHERE outcome IS NULL;
CREATE TRIGGER stands BEFORE DELETE OR
    UPDATE OF task, sequence, verdict, reason, parts, decided_by, decided_at ON decisions
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

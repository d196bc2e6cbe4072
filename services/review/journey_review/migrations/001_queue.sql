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
    audience    text NOT NULL,
    barred      uuid[] NOT NULL,
    assignee    uuid,
    -- Follows from closed and the decisions, and is stored so that the queue has an index.
    status      text NOT NULL DEFAULT 'open',
    PRIMARY KEY (institution, id)
);
CREATE INDEX tasks_in_order ON tasks (institution, status, priority, id);
CREATE INDEX tasks_of_course ON tasks (course, status, priority, id);
CREATE INDEX tasks_of_kind ON tasks (institution, kind, status, priority, id);
CREATE INDEX tasks_to_count ON tasks (institution, status, course, kind) INCLUDE (barred, audience);
CREATE INDEX tasks_of_document ON tasks (document);
CREATE INDEX tasks_of_subject ON tasks (subject);
CREATE INDEX tasks_of_assignee ON tasks (assignee) WHERE assignee IS NOT NULL;

-- Who decided what. Undoing is another row.
CREATE TABLE decisions (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    task        uuid NOT NULL,
    sequence    bigint NOT NULL,
    verdict     text NOT NULL,
    reason      text,
    choice      text,
    wording     text,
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
    UPDATE OF task, sequence, verdict, reason, choice, wording, parts, decided_by, decided_at
    ON decisions FOR EACH ROW EXECUTE FUNCTION refuse_change();

CREATE TABLE comments (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    task        uuid NOT NULL,
    text        text NOT NULL,
    written_by  uuid NOT NULL,
    written_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (institution, task) REFERENCES tasks
);
CREATE INDEX comments_on_task ON comments (task, written_at);

-- Courses that have tasks of which their directors have not been told.
CREATE TABLE arrivals (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    first_at    timestamptz NOT NULL DEFAULT now(),
    last_at     timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, course)
);

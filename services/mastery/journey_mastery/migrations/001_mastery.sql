CREATE TABLE students (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    courses     uuid[] NOT NULL,
    advisors    uuid[] NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE roster_ids (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL,
    system      text NOT NULL,
    value       text NOT NULL,
    PRIMARY KEY (institution, student, system)
);
CREATE INDEX roster_ids_by_value ON roster_ids (institution, value);

CREATE TABLE item_versions (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL,
    version     integer NOT NULL,
    revision    bigint NOT NULL,
    change      jsonb NOT NULL,
    PRIMARY KEY (institution, item, version)
);

-- What all of an item's versions come to.
CREATE TABLE items (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    course      uuid NOT NULL,
    outside_id  text,
    concepts    uuid[] NOT NULL,
    bloom       integer,
    is_practice boolean NOT NULL,
    editions    jsonb NOT NULL,
    -- From its wording, until it is calibrated.
    likely_b    double precision NOT NULL,
    a           double precision,
    b           double precision,
    PRIMARY KEY (institution, id)
);
CREATE INDEX items_of_course ON items (course);
CREATE INDEX items_by_outside_id ON items (institution, outside_id);

CREATE TABLE targets (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL,
    course      uuid NOT NULL,
    concept     uuid NOT NULL,
    name        text NOT NULL,
    PRIMARY KEY (institution, item, concept)
);
CREATE INDEX targets_of_concept ON targets (concept, course);
CREATE INDEX targets_of_course ON targets (course);

-- What senders call students and items. Attempts point here, so linking one changes a single row.
CREATE TABLE aliases (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    kind        text NOT NULL,
    system      text NOT NULL,
    course      uuid,
    name        text NOT NULL,
    -- Set if the name is an id of ours.
    own         uuid,
    -- By an admin.
    linked      uuid,
    target      uuid
);
CREATE INDEX aliases_of_target ON aliases (target);
CREATE INDEX aliases_by_own ON aliases (own);
CREATE INDEX aliases_by_name ON aliases (institution, name);

-- Every revision of every attempt.
CREATE TABLE attempts (
    institution   uuid NOT NULL DEFAULT current_institution(),
    id            uuid NOT NULL,
    revision      bigint NOT NULL,
    digest        bigint NOT NULL,
    outside_id    text NOT NULL,
    student_alias uuid NOT NULL,
    item_alias    uuid NOT NULL,
    item_version  integer,
    exam          uuid,
    at            timestamptz NOT NULL,
    option        text,
    score         double precision,
    held          boolean NOT NULL,
    withdrawn     boolean NOT NULL,
    -- False once a later revision has come. Nothing else ever changes.
    stands        boolean NOT NULL,
    received_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, revision, digest)
);
CREATE INDEX attempts_of_student ON attempts (student_alias, at);
CREATE INDEX attempts_of_item ON attempts (item_alias);
CREATE INDEX attempts_of_exam ON attempts (exam) WHERE exam IS NOT NULL;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR UPDATE OF
    id, revision, digest, outside_id, student_alias, item_alias, item_version, exam, at, option,
    score, held, withdrawn, received_at
    ON attempts FOR EACH STATEMENT
    WHEN (current_setting('journey.erasing', true) IS DISTINCT FROM 'on')
    EXECUTE FUNCTION refuse_change();

-- The outside ids of erased students, under which no attempt up to that time is taken again.
CREATE TABLE erased_ids (
    institution uuid NOT NULL DEFAULT current_institution(),
    mark        uuid NOT NULL,
    until       timestamptz NOT NULL,
    PRIMARY KEY (institution, mark)
);

CREATE TABLE fits (
    institution uuid PRIMARY KEY DEFAULT current_institution(),
    model       text NOT NULL,
    settings    double precision[] NOT NULL,
    attempts    integer NOT NULL,
    -- Of all that it was fitted on, so that an idle night replays no one.
    digest      text NOT NULL,
    fitted_at   timestamptz NOT NULL DEFAULT now()
);

-- Of an item or a concept.
CREATE TABLE parameters (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    numbers     double precision[] NOT NULL,
    PRIMARY KEY (institution, id)
);

CREATE TABLE learners (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL,
    general     double precision[] NOT NULL DEFAULT '{}',
    -- Of the last attempt that was taken in.
    last_at     timestamptz,
    last_id     text,
    -- Above 0 while they wait for a replay. The highest go first.
    urgency     integer NOT NULL DEFAULT 0,
    replay_due  timestamptz,
    -- What the graph lacks: these concepts, and the attempts from that day on.
    unprojected uuid[] NOT NULL DEFAULT '{}',
    graph_from  date,
    graph_due   timestamptz,
    PRIMARY KEY (institution, student)
) WITH (fillfactor = 50);

-- An item with no concept counts under its course's id.
CREATE TABLE estimates (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL,
    concept     uuid NOT NULL,
    state       double precision[] NOT NULL,
    probability double precision NOT NULL,
    low         double precision NOT NULL,
    high        double precision NOT NULL,
    evidence    integer NOT NULL,
    earlier     double precision[] NOT NULL,
    last_at     timestamptz NOT NULL,
    PRIMARY KEY (student, concept, institution)
) WITH (fillfactor = 80);

-- How many attempts the graph has for each day, in UTC.
CREATE TABLE graph_days (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL,
    day         date NOT NULL,
    attempts    integer NOT NULL,
    PRIMARY KEY (student, day, institution)
);

CREATE TABLE exams (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    title       text NOT NULL,
    -- Those of its items, as of the last analysis.
    courses     uuid[] NOT NULL DEFAULT '{}',
    -- Set while it waits to be analysed.
    changed_at  timestamptz,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The rest is known only of our own exams.
    version     bigint NOT NULL DEFAULT 0,
    course      uuid,
    opens_at    timestamptz,
    closes_at   timestamptz,
    students    uuid[],
    pass_mark   double precision,
    PRIMARY KEY (institution, id)
);

CREATE TABLE statistics_tasks (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    exam        uuid NOT NULL,
    task        jsonb NOT NULL
);
CREATE INDEX statistics_tasks_of_exam ON statistics_tasks (exam);

-- Who has been given which item in practice.
CREATE TABLE exposures (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    item        uuid NOT NULL,
    student     uuid NOT NULL,
    PRIMARY KEY (course, item, student)
);

CREATE TABLE outcomes (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    day         date NOT NULL,
    student     uuid NOT NULL,
    failed      boolean NOT NULL,
    PRIMARY KEY (course, day, student)
);

-- Of exams that are sat elsewhere, or are not published yet.
CREATE TABLE exam_dates (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    title       text NOT NULL,
    day         date NOT NULL
);
CREATE INDEX exam_dates_of_course ON exam_dates (course);

CREATE TABLE risk_models (
    institution uuid PRIMARY KEY DEFAULT current_institution(),
    model       jsonb NOT NULL,
    forecast_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE alerts (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    student     uuid NOT NULL,
    course      uuid NOT NULL,
    milestone   text NOT NULL,
    day         date NOT NULL,
    risk        double precision NOT NULL,
    basis       text NOT NULL,
    reasons     text[] NOT NULL,
    root_causes text[] NOT NULL,
    raised_at   timestamptz NOT NULL DEFAULT now(),
    closed_by   uuid
);
CREATE INDEX alerts_of_course ON alerts (course, day);

CREATE TABLE interventions (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    student     uuid NOT NULL,
    course      uuid NOT NULL,
    kind        text NOT NULL,
    note        text NOT NULL,
    concepts    uuid[] NOT NULL,
    made_by     uuid NOT NULL,
    made_at     timestamptz NOT NULL
);
CREATE INDEX interventions_of_student ON interventions (student, made_at);

CREATE TABLE students (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    courses     uuid[] NOT NULL,
    sections    jsonb NOT NULL,
    PRIMARY KEY (institution, id)
);

-- Each version in the bank. Its content never changes.
CREATE TABLE items (
    institution uuid NOT NULL DEFAULT current_institution(),
    item        uuid NOT NULL,
    version     integer NOT NULL,
    revision    bigint NOT NULL,
    course      uuid NOT NULL,
    is_approved boolean NOT NULL,
    use         text NOT NULL,
    category    text NOT NULL,
    tags        text[] NOT NULL,
    concepts    uuid[] NOT NULL,
    objectives  uuid[] NOT NULL,
    resembles   uuid[] NOT NULL,
    bloom       integer,
    miller      integer,
    seconds     integer NOT NULL,
    content     jsonb NOT NULL,
    PRIMARY KEY (item, version, institution)
);
CREATE INDEX items_of_course ON items (course) WHERE is_approved;

CREATE TABLE exams (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    course      uuid NOT NULL,
    title       text NOT NULL,
    version     bigint NOT NULL,
    -- The revision that its attempts are sent with.
    marking     bigint NOT NULL,
    blueprint   jsonb,
    questions   jsonb NOT NULL,
    publication jsonb,
    extra_time  jsonb NOT NULL,
    release     jsonb NOT NULL,
    -- Those who were to sit it, fixed once it has closed.
    students    uuid[],
    created_at  timestamptz NOT NULL
);
CREATE INDEX exams_of_course ON exams (course, created_at, id);

CREATE TABLE sittings (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    student     uuid NOT NULL,
    course      uuid NOT NULL,
    mode        text NOT NULL,
    exam        uuid REFERENCES exams,
    focus       jsonb,
    length      integer NOT NULL,
    -- For each question so far: its item, its version, and how many options it has.
    items       uuid[] NOT NULL,
    versions    integer[] NOT NULL,
    widths      integer[] NOT NULL,
    flags       integer[] NOT NULL DEFAULT '{}',
    note        text,
    started_at  timestamptz NOT NULL,
    deadline    timestamptz,
    ended_at    timestamptz,
    UNIQUE (exam, student)
);
CREATE INDEX sittings_of_student ON sittings (student, started_at, id);

CREATE TABLE answers (
    institution uuid NOT NULL DEFAULT current_institution(),
    sitting     uuid NOT NULL REFERENCES sittings,
    number      integer NOT NULL,
    option      text,
    sequence    bigint NOT NULL,
    answered_at timestamptz NOT NULL,
    -- In adaptive practice, once mastery has told of them.
    changes     jsonb,
    PRIMARY KEY (sitting, number)
);

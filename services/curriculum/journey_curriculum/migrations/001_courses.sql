-- Schools, programs, tracks, years, phases and blocks.
CREATE TABLE units (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    kind        text NOT NULL,
    name        text NOT NULL,
    parent      uuid REFERENCES units,
    stated_by   text NOT NULL
);

CREATE TABLE terms (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    name        text NOT NULL,
    school_year text,
    starts      date,
    ends        date
);

CREATE TABLE courses (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    code        text NOT NULL,
    title       text NOT NULL,
    block       uuid REFERENCES units,
    track       uuid REFERENCES units,
    offering    uuid NOT NULL,
    stated_by   text NOT NULL
);
CREATE UNIQUE INDEX courses_code ON courses (institution, lower(code));

-- A course as it is taught in one term.
CREATE TABLE offerings (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    course      uuid NOT NULL REFERENCES courses,
    term        uuid REFERENCES terms,
    number      integer NOT NULL,
    UNIQUE (course, number),
    UNIQUE (course, term)
);

CREATE TABLE sections (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    offering    uuid NOT NULL REFERENCES offerings,
    name        text NOT NULL,
    stated_by   text NOT NULL
);
CREATE INDEX sections_of_offering ON sections (offering);

-- Institutional learning outcomes: what the school promises that a course teaches.
CREATE TABLE ilos (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    offering    uuid NOT NULL REFERENCES offerings,
    code        text NOT NULL,
    text        text NOT NULL,
    stated      jsonb NOT NULL,
    mappings    jsonb NOT NULL,
    suggestions jsonb NOT NULL,
    ranked_for  uuid
);
CREATE INDEX ilos_of_offering ON ilos (offering);

CREATE TABLE sessions (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    offering    uuid NOT NULL REFERENCES offerings,
    section     uuid NOT NULL REFERENCES sections DEFERRABLE INITIALLY DEFERRED,
    title       text NOT NULL,
    week        integer,
    date        date,
    status      text NOT NULL,
    decided     jsonb,
    origin      jsonb,
    queued      boolean NOT NULL
);
CREATE INDEX sessions_of_offering ON sessions (offering);

-- Session learning objectives.
CREATE TABLE slos (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    offering    uuid NOT NULL REFERENCES offerings,
    session     uuid REFERENCES sessions DEFERRABLE INITIALLY DEFERRED,
    code        text,
    text        text NOT NULL,
    status      text NOT NULL,
    decided     jsonb,
    origin      jsonb,
    queued      boolean NOT NULL,
    bloom       jsonb,
    ume         jsonb NOT NULL,
    concepts    jsonb NOT NULL,
    fulfills    jsonb NOT NULL,
    suggestions jsonb NOT NULL,
    ranked_for  uuid,
    asking      jsonb NOT NULL
);
CREATE INDEX slos_of_offering ON slos (offering);
CREATE INDEX slos_of_session ON slos (session);

-- The concepts in each objective's tags. Row-level security keeps a query off an index on jsonb.
CREATE TABLE slo_concepts (
    institution uuid NOT NULL DEFAULT current_institution(),
    slo         uuid NOT NULL REFERENCES slos ON DELETE CASCADE,
    offering    uuid NOT NULL,
    concept     uuid NOT NULL,
    PRIMARY KEY (slo, concept)
);
CREATE INDEX slo_concepts_by_concept ON slo_concepts (concept);
CREATE INDEX slo_concepts_of_offering ON slo_concepts (offering);

-- Which session a chunk belongs to.
CREATE TABLE placements (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    offering    uuid NOT NULL REFERENCES offerings,
    document    uuid NOT NULL,
    chunk       uuid NOT NULL,
    session     uuid,
    confidence  double precision,
    stated      jsonb
);
CREATE INDEX placements_of_offering ON placements (offering);
CREATE INDEX placements_of_document ON placements (document);
CREATE INDEX placements_of_chunk ON placements (chunk);

-- Editions of frameworks that the school has imported. The last one of a framework is in force.
CREATE TABLE editions (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    framework   text NOT NULL,
    name        text NOT NULL,
    edition     text NOT NULL,
    source      text NOT NULL,
    entries     jsonb NOT NULL,
    weights     jsonb NOT NULL,
    imported_at timestamptz NOT NULL
);

CREATE TABLE policies (
    institution   uuid PRIMARY KEY DEFAULT current_institution(),
    second_person boolean NOT NULL
);

-- The last decision that was applied on each task.
CREATE TABLE verdicts (
    institution uuid NOT NULL DEFAULT current_institution(),
    task        uuid NOT NULL,
    sequence    bigint NOT NULL,
    PRIMARY KEY (institution, task)
);

-- Counts a course's changes, and those that its suggestions have taken in.
CREATE TABLE refreshes (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid PRIMARY KEY REFERENCES courses,
    wanted      bigint NOT NULL DEFAULT 1,
    started     bigint NOT NULL DEFAULT 0,
    done        bigint NOT NULL DEFAULT 0
);

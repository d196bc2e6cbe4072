-- The schools whose nightly scan has been set going.
CREATE TABLE schools (
    institution uuid PRIMARY KEY DEFAULT current_institution()
);

CREATE TABLE scans (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY,
    requested_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at  timestamptz,
    -- The number of findings, by rule.
    counts       jsonb NOT NULL DEFAULT '{}'
);
CREATE INDEX scans_in_order ON scans (institution, requested_at, id);

-- Those of the last scan.
CREATE TABLE findings (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    place       integer NOT NULL,
    rule        text NOT NULL,
    course      uuid,
    subject     text NOT NULL,
    message     text NOT NULL,
    fix         jsonb NOT NULL,
    PRIMARY KEY (institution, id)
);
CREATE INDEX findings_in_order ON findings (institution, place);

-- As of the last scan. A concept that no chain passes through has no row.
CREATE TABLE bridges (
    institution uuid NOT NULL DEFAULT current_institution(),
    concept     uuid NOT NULL,
    betweenness double precision NOT NULL,
    PRIMARY KEY (institution, concept)
);

-- A day's heatmap of a course, a unit or the whole institution.
CREATE TABLE snapshots (
    institution uuid NOT NULL DEFAULT current_institution(),
    scope       uuid NOT NULL,
    day         date NOT NULL,
    school_year text,
    -- [concepts, tested, items] by "SYSTEM/DISCIPLINE", and under "" for all.
    cells       jsonb NOT NULL,
    PRIMARY KEY (institution, scope, day)
);

CREATE TABLE other_assessments (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    course      uuid NOT NULL,
    objective   uuid NOT NULL,
    method      text NOT NULL,
    title       text NOT NULL,
    held_on     date,
    recorded_by uuid NOT NULL,
    recorded_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX other_assessments_of_course ON other_assessments (course, objective);

CREATE TABLE reports (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY,
    request      jsonb NOT NULL,
    -- Only those who may see all of these may read it. Null is for admins alone.
    courses      uuid[],
    requested_by uuid NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    issue        jsonb
);
CREATE INDEX reports_in_order ON reports (institution, requested_at, id);
CREATE TRIGGER kept_as_issued BEFORE UPDATE OR DELETE ON reports
    FOR EACH ROW WHEN (OLD.issue IS NOT NULL) EXECUTE FUNCTION refuse_change();

CREATE TABLE report_files (
    institution uuid NOT NULL DEFAULT current_institution(),
    report      uuid NOT NULL REFERENCES reports,
    format      text NOT NULL,
    content     bytea NOT NULL,
    PRIMARY KEY (report, format)
);
CREATE TRIGGER kept_as_issued BEFORE UPDATE OR DELETE ON report_files
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

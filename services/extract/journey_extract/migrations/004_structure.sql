-- A part of a course, which the graph calls a Concept. A row is kept for what people said of it.
CREATE TABLE groups (
    institution     uuid NOT NULL DEFAULT current_institution(),
    id              uuid NOT NULL,
    course          uuid NOT NULL,
    name            text NOT NULL,
    proposed_domain text,
    -- The share of its concepts that are in the proposed domain.
    agreement       double precision,
    size            integer NOT NULL,
    stated_domain   text,
    stated_by       uuid,
    stated_at       timestamptz,
    PRIMARY KEY (institution, id)
);
CREATE INDEX groups_of_course ON groups (course);

CREATE VIEW judged_groups AS
SELECT groups.institution, id, course, name, size, proposed_domain, agreement,
       coalesce(stated_domain, CASE WHEN verdict = 'approve' THEN proposed_domain END) AS domain,
       coalesce(stated_by, decided_by) AS verified_by,
       coalesce(stated_at, decided_at) AS verified_at, stated_domain IS NOT NULL AS is_stated
FROM groups
LEFT JOIN verdicts ON subject = id AND kind = 'concept_group' AND parts = ARRAY[proposed_domain];

-- The group that a person has put a concept in.
CREATE TABLE placements (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    concept     uuid NOT NULL,
    name        text NOT NULL,
    stated_by   uuid NOT NULL,
    stated_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (institution, course, concept)
);

-- What a course's teaching implies. A prerequisite is only a candidate here.
CREATE TABLE ties (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    type        text NOT NULL,
    start       uuid NOT NULL,
    concept     uuid NOT NULL,
    reason      text NOT NULL,
    confidence  double precision,
    stated_by   uuid,
    PRIMARY KEY (institution, course, type, start, concept)
);
CREATE INDEX ties_from ON ties (start);
CREATE INDEX ties_to ON ties (concept);

-- A person's word that one concept is, or is not, a prerequisite of another.
CREATE TABLE prerequisite_rulings (
    institution uuid NOT NULL DEFAULT current_institution(),
    start       uuid NOT NULL,
    concept     uuid NOT NULL,
    holds       boolean NOT NULL,
    stated_by   uuid NOT NULL,
    stated_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (institution, start, concept)
);

-- The school's prerequisites, which never make a cycle.
CREATE TABLE prerequisites (
    institution uuid NOT NULL DEFAULT current_institution(),
    start       uuid NOT NULL,
    concept     uuid NOT NULL,
    confidence  double precision,
    stated_by   uuid,
    PRIMARY KEY (institution, concept, start)
);
CREATE INDEX prerequisites_from ON prerequisites (start);
CREATE INDEX prerequisites_stated ON prerequisites (institution) WHERE stated_by IS NOT NULL;

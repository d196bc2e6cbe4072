CREATE TABLE courses (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    version     bigint NOT NULL,
    state       jsonb NOT NULL,
    PRIMARY KEY (institution, id)
);

ALTER TABLE students ADD enrolments jsonb NOT NULL DEFAULT '[]';

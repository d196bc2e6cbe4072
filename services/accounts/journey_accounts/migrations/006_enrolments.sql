-- A student in a course for one term. course_people has the courses that they are in now.
CREATE TABLE enrolments (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL REFERENCES people,
    course      uuid NOT NULL,
    offering    uuid NOT NULL,
    section     text,
    ended       boolean NOT NULL,
    PRIMARY KEY (student, offering)
);
CREATE INDEX enrolments_of_offering ON enrolments (offering);
CREATE INDEX enrolments_of_course ON enrolments (course);

-- Enrolments from before they had terms. Each gets one when its course's state first arrives.
CREATE TABLE termless_enrolments (
    institution     uuid NOT NULL DEFAULT current_institution(),
    student         uuid NOT NULL REFERENCES people ON DELETE CASCADE,
    course          uuid NOT NULL,
    enrolled_at     timestamptz,
    rollovers_since integer NOT NULL,
    PRIMARY KEY (course, student)
);

INSERT INTO termless_enrolments
SELECT member.institution, person, member.course, added.at, (
    SELECT count(*) FROM audit_log
    WHERE target = member.course AND action = 'course.rolled_over' AND at > added.at
)
FROM course_people AS member
JOIN people ON people.id = person AND role = 'student'
CROSS JOIN LATERAL (
    SELECT max(at) AS at FROM audit_log
    WHERE target = person AND action = 'student.added' AND course = member.course
) AS added;

ALTER TABLE students ADD COLUMN enrolments jsonb NOT NULL DEFAULT '[]';

-- Whether a student is in the course, or was in any term.
CREATE FUNCTION has_taken(courses uuid[], enrolments jsonb, course uuid) RETURNS boolean
LANGUAGE sql STABLE
RETURN course = ANY(courses) OR enrolments @> jsonb_build_array(jsonb_build_object('course', course));

ALTER TABLE item_versions ADD COLUMN seen_at timestamptz NOT NULL DEFAULT now();
ALTER TABLE items
    -- The current one.
    ADD COLUMN version integer,
    ADD COLUMN objectives uuid[] NOT NULL DEFAULT '{}';

-- The courses whose questions the estimate rests on.
ALTER TABLE estimates ADD COLUMN courses uuid[] NOT NULL DEFAULT '{}';
UPDATE estimates SET courses = coalesce(
    (SELECT array_agg(DISTINCT course) FROM targets WHERE concept = estimates.concept),
    ARRAY[concept]);

-- Set while the student's record no longer gives cause for it.
ALTER TABLE alerts ADD COLUMN lapsed boolean NOT NULL DEFAULT false;

ALTER TABLE exams
    -- Of an exam from elsewhere, which keeps the bank's keys as they were at this time.
    ADD COLUMN keyed_at timestamptz,
    ADD COLUMN imported_into uuid,
    -- Of one of our own.
    ADD COLUMN questions jsonb NOT NULL DEFAULT '[]';
UPDATE exams SET keyed_at = now(), imported_into = sent.course
FROM (
    SELECT DISTINCT exam, course FROM attempts JOIN aliases ON aliases.id = item_alias
    WHERE system <> 'exams'
) AS sent
WHERE exams.id = sent.exam;

-- A teacher's choice of the key for a question of an exam from elsewhere.
CREATE TABLE rescorings (
    institution uuid NOT NULL DEFAULT current_institution(),
    exam        uuid NOT NULL,
    item        uuid NOT NULL,
    version     integer NOT NULL,
    key         text NOT NULL,
    PRIMARY KEY (exam, item, version)
);

ALTER TABLE aliases
    -- An item's name holds in this exam alone.
    ADD COLUMN in_exam uuid,
    -- Unless this is set: the link then holds in all of the sender's exams.
    ADD COLUMN everywhere boolean NOT NULL DEFAULT false;
CREATE INDEX aliases_of_exam ON aliases (in_exam) WHERE in_exam IS NOT NULL;

-- What an imported answer first came in. A corrected file takes that file's place.
ALTER TABLE attempts ADD COLUMN file uuid;

SELECT set_config('journey.erasing', 'on', true);

UPDATE attempts SET file = first.file
FROM (
    SELECT attempts.id, md5(min(system) || min(received_at)::text)::uuid AS file
    FROM attempts JOIN aliases ON aliases.id = item_alias
    WHERE course IS NOT NULL GROUP BY attempts.id
) AS first
WHERE attempts.id = first.id;

-- A link was made for the exam that first used the name, and that exam keeps it. A system's own
-- ids, which are no question numbers, go on holding in all of its exams.
UPDATE aliases SET everywhere = true
WHERE kind = 'item' AND linked IS NOT NULL AND course IS NULL
  AND name !~* '^(q|qu|question|item|no|#)?[ ._-]*[0-9]{1,3}[a-z]?$';

CREATE TEMPORARY TABLE uses ON COMMIT DROP AS
SELECT item_alias, attempts.exam, gen_random_uuid() AS id, row_number() OVER (
    PARTITION BY item_alias ORDER BY min(received_at), min(at), attempts.exam) AS place
FROM attempts JOIN aliases ON aliases.id = item_alias
WHERE own IS NULL GROUP BY item_alias, attempts.exam;

INSERT INTO aliases (institution, id, kind, system, course, name, in_exam, target)
SELECT institution, uses.id, kind, system, course, name, uses.exam, CASE
    WHEN linked IS NULL OR everywhere THEN target
    ELSE (SELECT min(items.id::text)::uuid FROM items
          WHERE items.institution = aliases.institution AND outside_id = name
            AND items.course = coalesce(aliases.course, items.course) HAVING count(*) = 1)
    END
FROM uses JOIN aliases ON aliases.id = item_alias WHERE place > 1;

UPDATE aliases SET in_exam = uses.exam FROM uses WHERE aliases.id = item_alias AND place = 1;

UPDATE attempts SET item_alias = uses.id FROM uses
WHERE attempts.item_alias = uses.item_alias AND attempts.exam IS NOT DISTINCT FROM uses.exam
  AND place > 1;

DROP TABLE uses;
SELECT set_config('journey.erasing', '', true);

-- An id that waits for one course's imports may come to stand only for a student of that course.
UPDATE aliases SET course = waiting.course
FROM (
    SELECT student_alias, min(course::text)::uuid AS course
    FROM attempts JOIN aliases ON aliases.id = item_alias GROUP BY student_alias
    HAVING count(DISTINCT course) = 1 AND count(course) = count(*)
) AS waiting
WHERE aliases.id = student_alias AND target IS NULL;

-- Earlier imports are listed too, and undoing one removes its answers as they now stand.
CREATE TEMPORARY TABLE imported ON COMMIT DROP AS
SELECT attempts.institution, file, what.course, min(title) AS title, student_alias,
       whose.target AS student, min(received_at) AS received_at, count(*) AS answers,
       jsonb_object_agg(attempts.id, digest) AS digests
FROM attempts JOIN aliases AS what ON what.id = item_alias
              JOIN aliases AS whose ON whose.id = student_alias
              JOIN exams ON exams.id = attempts.exam
WHERE file IS NOT NULL AND stands
GROUP BY attempts.institution, file, what.course, student_alias, whose.target;

INSERT INTO import_records
    (id, institution, kind, filename, courses, imported_at, counts, total_changes)
SELECT file, institution, 'results', min(title), ARRAY[course], min(received_at),
       jsonb_build_object('attempts', jsonb_build_object('added', sum(answers))), count(*)
FROM imported GROUP BY file, institution, course;

INSERT INTO import_changes (id, institution, import, position, shown, key, after, students)
SELECT gen_random_uuid(), institution, file, row_number() OVER (PARTITION BY file),
       jsonb_build_object(
           'row', 0, 'what', 'results', 'label', title, 'action', 'added', 'matched_to', student,
           'fields', jsonb_build_array(
               jsonb_build_object('name', 'Answers', 'old', NULL, 'new', answers::text))),
       '', jsonb_build_object('digests', digests), array_remove(ARRAY[student_alias, student], NULL)
FROM imported;

DROP TABLE imported;

-- The stored states lack what the models now keep, so none may be moved on before its replay.
UPDATE learners SET urgency = greatest(urgency, 1), replay_due = now();
UPDATE fits SET digest = '';
INSERT INTO job_turns (institution) SELECT DISTINCT institution FROM items ON CONFLICT DO NOTHING;
INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT DISTINCT institution, 'RebuildItems', '{}'::jsonb, 'service:mastery', '', now() FROM items;

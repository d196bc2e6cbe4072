ALTER TABLE audit_log
    ADD target_name text,
    -- The detail as pages show it.
    ADD note text,
    -- The id in the note, which is given its name as it is read.
    ADD mentions uuid;

-- What their owners call the targets of entries that came with no name. Null if one has gone.
CREATE TABLE audit_names (
    institution uuid NOT NULL DEFAULT current_institution(),
    target      uuid NOT NULL,
    name        text,
    PRIMARY KEY (institution, target)
);

-- A copy of curriculum's.
CREATE TABLE courses (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    code        text NOT NULL,
    title       text NOT NULL,
    state       jsonb NOT NULL
);

DROP TRIGGER append_only ON audit_log;

-- Some stored details are JSON, or hold digests and fields' names. They stay, beside their notes.
UPDATE audit_log SET note = CASE
    WHEN action LIKE '%.imported' THEN regexp_replace(detail, ', SHA-256 [0-9a-f]{64}$', '')
    WHEN action LIKE 'dead\_letter.%' THEN translate(
        regexp_replace(detail, '^.*, from (?:.*journey\.)?(.*?)(?:\.v\d+)?$', '\1'), '._', '  ')
    WHEN action = 'concept.linked' THEN 'to a passage'
    WHEN action = 'exam.published' THEN replace(regexp_replace(
        detail, '(\d)T(\d\d:\d\d):[\d.]+([+-]\d\d:\d\d)', '\1 \2 UTC\3', 'g'), 'UTC+00:00', 'UTC')
    WHEN action IN ('objective.tagged', 'mapping_policy.changed', 'generation.logged')
        THEN translate(regexp_replace(detail, '(["\]}\de])([:,])(["\[{\dtf])', '\1\2 \3', 'g'),
                       '_{}[]"', ' ')
    WHEN action = 'concept.relation-struck' THEN lower(replace(detail, '_', ' '))
    WHEN action = 'outside_id.linked' THEN regexp_replace(detail, '^(student|item) ', 'to ')
    WHEN action IN ('person.added', 'person.edited', 'role.changed', 'concept.edited',
                    'exam.released', 'item.use_changed', 'task_shell.changed')
        THEN replace(detail, '_', ' ')
    ELSE detail END
WHERE detail IS NOT NULL;
UPDATE audit_log SET mentions = substring(note FROM '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}')::uuid
WHERE note ~ '[0-9a-f]{8}-';
-- A student named these keys, so the name went with them.
UPDATE audit_log SET detail = NULL, note = NULL
WHERE action LIKE 'mcp\_key.%' AND actor IN (SELECT student::text FROM erased_students);

-- Erasing a student takes their name out of an entry's text. Nothing else ever changes.
CREATE FUNCTION refuse_all_but_erasure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('journey.erasing', true) IS DISTINCT FROM 'on'
       OR to_jsonb(NEW) - '{detail,note,target_name}'::text[]
          <> to_jsonb(OLD) - '{detail,note,target_name}'::text[] THEN
        RAISE EXCEPTION 'rows of % never change', TG_TABLE_NAME;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON audit_log
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER changed_only_by_erasure BEFORE UPDATE ON audit_log
    FOR EACH ROW EXECUTE FUNCTION refuse_all_but_erasure();

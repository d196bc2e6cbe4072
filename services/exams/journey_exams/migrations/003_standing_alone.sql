-- What an open sitting needs of accounts and item-bank, so that it goes on without them.
CREATE TABLE signing_keys (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    jwks    jsonb NOT NULL
);
COMMENT ON TABLE signing_keys IS 'Exempt: the public keys are the same for every institution.';

CREATE TABLE revoked_stamps (
    stamp      uuid PRIMARY KEY,
    revoked_at timestamptz NOT NULL
);
COMMENT ON TABLE revoked_stamps IS 'Exempt: a stamp is random, and names no one.';
CREATE INDEX revoked_stamps_by_age ON revoked_stamps (revoked_at);

CREATE TABLE images (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL,
    media_type  text NOT NULL,
    data        bytea NOT NULL,
    PRIMARY KEY (institution, id)
);

INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at)
SELECT exams.institution, 'CopyImages', jsonb_build_object('course', exams.course, 'images', jsonb_agg(image)),
       'service:exams', '', now()
FROM exams
CROSS JOIN jsonb_to_recordset(questions) AS question (item uuid, version integer)
JOIN items ON (items.institution, items.item, items.version)
            = (exams.institution, question.item, question.version)
CROSS JOIN jsonb_path_query(content, '$.**.images[*].id') AS image
WHERE publication IS NOT NULL AND students IS NULL
GROUP BY exams.id;

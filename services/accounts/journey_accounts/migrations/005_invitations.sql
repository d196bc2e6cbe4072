-- A person's last invitation, until they choose a password.
CREATE TABLE invitations (
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid PRIMARY KEY REFERENCES people,
    -- Its job sends nothing once a newer invitation has taken its place.
    id          uuid,
    state       text NOT NULL,
    problem     text,
    invited_at  timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz
);

CREATE TABLE last_sign_ins (
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid PRIMARY KEY REFERENCES people,
    -- Null where it is only known that they have signed in.
    at          timestamptz
);

-- Choosing a password signs one in, and so does being matched at the provider.
INSERT INTO last_sign_ins (institution, person)
SELECT institution, id FROM people
WHERE id IN (SELECT person FROM refresh_tokens UNION SELECT person FROM provider_subjects)
   OR id::text IN (SELECT actor FROM audit_log);

INSERT INTO invitations (institution, person, state, problem, invited_at, expires_at)
SELECT people.institution, people.id,
       CASE WHEN job.id IS NULL THEN 'invited' WHEN failure IS NULL THEN 'sending' ELSE 'failed' END,
       upper(left(failure, 1)) || substr(failure, 2) || '.',
       invited.at,
       coalesce((SELECT max(expires_at) FROM codes WHERE person = people.id), invited.at)
FROM people
JOIN (
    SELECT target, max(at) AS at FROM audit_log WHERE action = 'person.invited' GROUP BY target
) AS invited ON target = people.id
LEFT JOIN LATERAL (
    SELECT id, failure FROM jobs
    WHERE jobs.institution = people.institution AND name = 'MailCode'
      AND payload->>'email' = people.email AND due_at >= invited.at - interval '1 second'
    ORDER BY id DESC LIMIT 1
) AS job ON true
WHERE active AND people.id NOT IN (SELECT person FROM passwords);

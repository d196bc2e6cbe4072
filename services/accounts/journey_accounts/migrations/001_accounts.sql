CREATE TABLE institutions (
    id         uuid PRIMARY KEY,
    name       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE institutions IS 'Exempt: the super admin lists them.';
-- Super admins are its people.
INSERT INTO institutions (id, name) VALUES ('00000000-0000-0000-0000-000000000000', 'Journey OS');

CREATE TABLE applications (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    school     text NOT NULL,
    name       text NOT NULL,
    email      text NOT NULL,
    message    text,
    status     text NOT NULL DEFAULT 'waiting',
    created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE applications IS 'Exempt: those on the waitlist have no institution yet.';
CREATE UNIQUE INDEX applications_waiting ON applications (lower(email), lower(school))
    WHERE status = 'waiting';

CREATE TABLE people (
    institution uuid NOT NULL DEFAULT current_institution() REFERENCES institutions,
    id          uuid PRIMARY KEY,
    name        text NOT NULL,
    email       text NOT NULL,
    role        text NOT NULL,
    active      boolean NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (institution, email) DEFERRABLE
);
CREATE INDEX people_in_order ON people (institution, created_at, id);

-- Who teaches a course, or is enrolled in it. The person's role says which.
CREATE TABLE course_people (
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid NOT NULL REFERENCES people,
    course      uuid NOT NULL,
    directs     boolean NOT NULL,
    -- By name, so that it outlasts a rollover.
    section     text,
    PRIMARY KEY (person, course)
);

CREATE TABLE advising (
    institution uuid NOT NULL DEFAULT current_institution(),
    student     uuid NOT NULL REFERENCES people,
    advisor     uuid NOT NULL REFERENCES people,
    PRIMARY KEY (student, advisor)
);
CREATE INDEX advising_by_advisor ON advising (advisor);

CREATE TABLE outside_ids (
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid NOT NULL REFERENCES people,
    system      text NOT NULL,
    value       text NOT NULL,
    PRIMARY KEY (person, system),
    UNIQUE (institution, system, value)
);

CREATE TABLE passwords (
    email       text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid NOT NULL UNIQUE REFERENCES people,
    hash        text NOT NULL
);
COMMENT ON TABLE passwords IS 'Exempt: looked up before the institution is known.';

CREATE TABLE refresh_tokens (
    digest      text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid NOT NULL REFERENCES people,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX refresh_tokens_of_person ON refresh_tokens (person);
COMMENT ON TABLE refresh_tokens IS 'Exempt: looked up before the institution is known.';

-- What an MCP client holds in a person's name.
CREATE TABLE mcp_keys (
    digest      text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid NOT NULL UNIQUE,
    person      uuid NOT NULL REFERENCES people,
    name        text NOT NULL,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX mcp_keys_of_person ON mcp_keys (person);
COMMENT ON TABLE mcp_keys IS 'Exempt: looked up before the institution is known.';

-- What proves an address, and lets its holder set a password once.
CREATE TABLE codes (
    digest      text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    email       text NOT NULL,
    -- Null for someone who is registering.
    person      uuid REFERENCES people,
    expires_at  timestamptz NOT NULL
);
COMMENT ON TABLE codes IS 'Exempt: looked up before the institution is known.';

CREATE TABLE registration_domains (
    domain      text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    role        text NOT NULL
);
COMMENT ON TABLE registration_domains IS 'Exempt: looked up before the institution is known.';

CREATE TABLE tries (
    digest  text PRIMARY KEY,
    count   integer NOT NULL,
    ends_at timestamptz NOT NULL
);
COMMENT ON TABLE tries IS 'Exempt: counted before the institution is known.';
CREATE INDEX tries_by_end ON tries (ends_at);

CREATE TABLE identity_providers (
    institution    uuid PRIMARY KEY DEFAULT current_institution(),
    issuer         text NOT NULL,
    client_id      text NOT NULL,
    sealed_secret  text NOT NULL,
    redirect_uris  text[] NOT NULL,
    trust_its_mail boolean NOT NULL
);

CREATE TABLE provider_subjects (
    institution uuid NOT NULL DEFAULT current_institution(),
    issuer      text NOT NULL,
    subject     text NOT NULL,
    person      uuid NOT NULL REFERENCES people,
    PRIMARY KEY (institution, issuer, subject),
    UNIQUE (person, issuer)
);

CREATE TABLE provider_visits (
    digest       text PRIMARY KEY,
    institution  uuid NOT NULL DEFAULT current_institution(),
    nonce        text NOT NULL,
    redirect_uri text NOT NULL,
    expires_at   timestamptz NOT NULL
);
COMMENT ON TABLE provider_visits IS 'Exempt: looked up before the institution is known.';

CREATE TABLE integrations (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    name        text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE api_keys (
    digest      text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    integration uuid NOT NULL REFERENCES integrations,
    scopes      text[] NOT NULL
);
COMMENT ON TABLE api_keys IS 'Exempt: looked up before the institution is known.';

CREATE TABLE event_results (
    institution  uuid NOT NULL DEFAULT current_institution(),
    id           uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    integration  uuid NOT NULL,
    event_source text NOT NULL,
    event_id     text NOT NULL,
    accepted     boolean NOT NULL,
    reason       text,
    document     uuid,
    answered_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX event_results_in_order ON event_results (integration, answered_at, id);
CREATE INDEX event_results_of_event ON event_results (integration, event_id);

CREATE TABLE audit_log (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    at          timestamptz NOT NULL,
    actor       text NOT NULL,
    action      text NOT NULL,
    target      uuid NOT NULL,
    course      uuid,
    detail      text
);
CREATE INDEX audit_log_in_order ON audit_log (institution, at, id);
CREATE INDEX audit_log_of_target ON audit_log (target);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_log
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE costs (
    institution   uuid NOT NULL DEFAULT current_institution(),
    at            timestamptz NOT NULL,
    service       text NOT NULL,
    model         text NOT NULL,
    subject       uuid,
    input_tokens  bigint NOT NULL,
    output_tokens bigint NOT NULL,
    dollars       double precision
);
CREATE INDEX costs_in_order ON costs (institution, at);

CREATE TABLE budgets (
    institution     uuid PRIMARY KEY DEFAULT current_institution(),
    monthly_dollars double precision
);

CREATE TABLE institutions (
    id         uuid PRIMARY KEY,
    name       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE institutions IS 'Exempt: the super admin lists them.';

CREATE TABLE people (
    institution uuid NOT NULL DEFAULT current_institution() REFERENCES institutions,
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name        text NOT NULL,
    email       text NOT NULL,
    role        text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX people_in_order ON people (institution, created_at, id);

CREATE TABLE teachers (
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid NOT NULL REFERENCES people,
    course      uuid NOT NULL,
    PRIMARY KEY (person, course)
);

CREATE TABLE passwords (
    email       text PRIMARY KEY CHECK (email = lower(email)),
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
COMMENT ON TABLE refresh_tokens IS 'Exempt: looked up before the institution is known.';

CREATE TABLE integrations (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    name        text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE api_keys (
    digest      text PRIMARY KEY,
    institution uuid NOT NULL DEFAULT current_institution(),
    integration uuid NOT NULL REFERENCES integrations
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
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON audit_log
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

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

-- A report's topic, for which embed has been asked to find the passages.
CREATE TABLE topic_searches (
    institution  uuid NOT NULL DEFAULT current_institution(),
    report       uuid NOT NULL,
    position     integer NOT NULL,
    query        text NOT NULL,
    courses      uuid[] NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    found        jsonb,
    PRIMARY KEY (report, position)
);

-- Locking its row puts a person's changes in the order of their numbers.
CREATE TABLE inboxes (
    institution uuid NOT NULL DEFAULT current_institution(),
    person      uuid NOT NULL,
    last_number bigint NOT NULL DEFAULT 0,
    -- By kind, where they have chosen another pace than its own.
    paces       jsonb NOT NULL DEFAULT '{}',
    -- Whether a job is queued to send their digest.
    digest_due  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (institution, person)
);

CREATE TABLE notifications (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    person      uuid NOT NULL,
    number      bigint NOT NULL,
    kind        text NOT NULL,
    is_urgent   boolean NOT NULL,
    course      uuid,
    course_code text,
    title       text NOT NULL,
    body        text NOT NULL,
    link        text,
    about       text,
    created_at  timestamptz NOT NULL DEFAULT now(),
    read_at     timestamptz,
    -- The pace at which it is still to be mailed, if it is.
    to_mail     text,
    mailed_at   timestamptz
);
CREATE INDEX notifications_in_order ON notifications (person, number);
CREATE UNIQUE INDEX notifications_unread ON notifications (person, kind, about)
    WHERE read_at IS NULL;

CREATE TABLE announcements_made (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY,
    course      uuid,
    roles       text[] NOT NULL,
    title       text NOT NULL,
    body        text NOT NULL,
    is_urgent   boolean NOT NULL,
    made_by     uuid NOT NULL,
    made_at     timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX announcements_made_in_order ON announcements_made (institution, made_at, id);

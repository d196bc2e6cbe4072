-- The images that a dry run shows. No item can name one, and a later dry run drops the old ones.
CREATE TABLE previewed_images (
    institution uuid NOT NULL DEFAULT current_institution(),
    course      uuid NOT NULL,
    id          uuid NOT NULL,
    suffix      text NOT NULL,
    data        bytea NOT NULL,
    shown_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (institution, course, id)
);

CREATE TABLE courses (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    code        text NOT NULL,
    title       text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX courses_code ON courses (institution, lower(code));

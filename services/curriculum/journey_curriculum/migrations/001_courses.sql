CREATE TABLE courses (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    code        text NOT NULL,
    title       text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX courses_code ON courses (institution, lower(code));

-- Institutional learning outcomes: what the school promises that a course teaches.
CREATE TABLE ilos (
    institution uuid NOT NULL DEFAULT current_institution(),
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    course      uuid NOT NULL REFERENCES courses,
    code        text NOT NULL,
    text        text NOT NULL
);
CREATE UNIQUE INDEX ilos_code ON ilos (course, lower(code));

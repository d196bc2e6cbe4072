ALTER TABLE sessions
    ADD hours                 double precision,
    ADD instructional_methods text[] NOT NULL DEFAULT '{}',
    ADD assessment_methods    text[] NOT NULL DEFAULT '{}',
    ADD keywords              text[] NOT NULL DEFAULT '{}',
    -- Staff and guests, whose names are in accounts.
    ADD instructors           uuid[] NOT NULL DEFAULT '{}';

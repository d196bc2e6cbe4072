-- Ranking passages by their words, with BM25. The service splits and folds the words.

-- Postgres's own list of stop words would drop the T of T cells.
CREATE TEXT SEARCH DICTIONARY every_stem (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION stemmed (COPY = english);
ALTER TEXT SEARCH CONFIGURATION stemmed ALTER MAPPING REPLACE english_stem WITH every_stem;

-- Apart from passages, and never compressed, because one search reads thousands of these rows.
-- They are added and removed, but never changed.
CREATE TABLE wordings (
    institution uuid NOT NULL DEFAULT current_institution(),
    passage     uuid NOT NULL,
    course      uuid NOT NULL,
    words       integer NOT NULL,
    stems       tsvector NOT NULL,
    PRIMARY KEY (institution, passage)
) WITH (toast_tuple_target = 8160);
CREATE INDEX wordings_of_course ON wordings (course);
-- Every search reads the whole list of pending entries, so it is kept short.
CREATE INDEX wordings_by_stem ON wordings USING gin (stems) WITH (gin_pending_list_limit = 256);

-- BM25's statistics, for each school apart. The triggers below keep them.
CREATE TABLE stem_counts (
    institution uuid NOT NULL,
    stem        text COLLATE "C" NOT NULL,
    passages    integer NOT NULL,
    PRIMARY KEY (institution, stem)
) WITH (fillfactor = 70);
CREATE INDEX stem_counts_at_zero ON stem_counts (institution) WHERE passages = 0;

CREATE TABLE word_counts (
    institution uuid PRIMARY KEY,
    passages    integer NOT NULL,
    words       bigint NOT NULL
);

CREATE FUNCTION count_words() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    change constant integer := CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
BEGIN
    INSERT INTO word_counts AS kept
    SELECT institution, change * count(*), change * sum(words) FROM changed GROUP BY institution
    ON CONFLICT (institution) DO UPDATE
    SET passages = kept.passages + excluded.passages, words = kept.words + excluded.words;

    INSERT INTO stem_counts AS kept
    SELECT institution, stem, change * count(*)
    FROM changed, unnest(tsvector_to_array(stems)) AS stem GROUP BY institution, stem
    ON CONFLICT (institution, stem) DO UPDATE SET passages = kept.passages + excluded.passages;

    DELETE FROM stem_counts WHERE passages = 0;
    RETURN NULL;
END $$;
CREATE TRIGGER added AFTER INSERT ON wordings REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_words();
CREATE TRIGGER removed AFTER DELETE ON wordings REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_words();

CREATE TYPE scored AS (score double precision, passage uuid);

-- Row-level security keeps @@ from using its index, so this runs with its owner's rights and
-- filters by institution itself. Only a role that may use this schema can call it.
--
-- It takes the query's stems rarest first, and scores each passage in full when it first meets
-- it. It stops once the remaining stems together could not lift a passage into the best.
CREATE FUNCTION best_by_words(query text, courses uuid[], most integer) RETURNS SETOF scored
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = embed, pg_temp
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    k1 constant double precision := 1.2;
    b constant double precision := 0.75;
    most_stems constant integer := 32;
    school constant uuid := current_institution();
    total double precision;
    mean_words double precision;
    asked text[];
    rarities double precision[];
    this_stem tsquery;
    earlier_stems tsquery;
    best scored[] := '{}';
BEGIN
    SELECT passages, words::double precision / nullif(passages, 0) INTO total, mean_words
    FROM word_counts WHERE institution = school;

    SELECT array_agg(stem ORDER BY passages, stem),
           array_agg(ln(1 + (total - passages + 0.5) / (passages + 0.5)) ORDER BY passages, stem)
    INTO asked, rarities
    FROM (
        SELECT stem, passages FROM stem_counts
        WHERE institution = school AND stem = ANY(tsvector_to_array(to_tsvector('stemmed', query)))
        ORDER BY passages, stem LIMIT most_stems
    ) AS rarest;

    FOR turn IN 1..coalesce(cardinality(asked), 0) LOOP
        EXIT WHEN (best[most]).score >= (k1 + 1) * (
            SELECT sum(rarity) FROM unnest(rarities[turn:]) AS rarity);

        -- A tsvector's text quotes a stem just as a tsquery needs it.
        this_stem := array_to_tsvector(asked[turn:turn])::text::tsquery;
        best := ARRAY(
            SELECT (score, passage)::scored FROM (
                SELECT score, passage FROM unnest(best)
                UNION ALL
                SELECT (
                    SELECT sum(
                        rarities[array_position(asked, lexeme)] * cardinality(positions) * (k1 + 1)
                        / (cardinality(positions) + k1 * (1 - b + b * words / mean_words)))
                    FROM unnest(ts_filter(setweight(stems, 'A', asked), '{a}'))
                ), passage
                FROM wordings
                WHERE institution = school AND (courses IS NULL OR course = ANY(courses))
                  AND stems @@ coalesce(this_stem && !!earlier_stems, this_stem)
                ORDER BY score DESC, passage LIMIT most
            ) AS so_far
        );
        earlier_stems := coalesce(earlier_stems || this_stem, this_stem);
    END LOOP;
    RETURN QUERY SELECT * FROM unnest(best);
END $$;

-- Ranking passages by their words, with BM25. The service splits and folds the words.

-- Postgres's own list of stop words would drop the T of T cells.
CREATE TEXT SEARCH DICTIONARY every_stem (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION stemmed (COPY = english);
ALTER TEXT SEARCH CONFIGURATION stemmed ALTER MAPPING REPLACE english_stem WITH every_stem;

-- A passage's stems, and marks that are found and counted as stems are: "renin#2" for a stem that
-- it has at least twice, and "@ID" for its school and its course.
CREATE FUNCTION stems_of(wording text, course uuid) RETURNS tsvector LANGUAGE sql STABLE
RETURN (
    SELECT plain || array_to_tsvector(ARRAY['@' || current_institution(), '@' || course] || ARRAY(
        SELECT lexeme || '#' || times FROM unnest(plain), unnest('{2,4}'::integer[]) AS times
        WHERE cardinality(positions) >= times))
    FROM to_tsvector('stemmed', wording) AS plain
);

-- Apart from passages, and never compressed, because one search reads thousands of these rows.
-- They are added and removed, but never changed.
CREATE TABLE wordings (
    institution uuid NOT NULL DEFAULT current_institution(),
    passage     uuid NOT NULL,
    words       integer NOT NULL,
    stems       tsvector NOT NULL,
    PRIMARY KEY (institution, passage)
) WITH (toast_tuple_target = 8160);

-- The index has each school's stems apart, so that a search never steps through another's.
CREATE FUNCTION keys_of(school uuid, stems text[]) RETURNS tsvector LANGUAGE sql IMMUTABLE
RETURN array_to_tsvector(ARRAY(SELECT right(school::text, 8) || unnest(stems)));

-- Every search reads the whole list of pending entries, so it is kept short.
CREATE INDEX wordings_by_stem ON wordings USING gin (keys_of(institution, tsvector_to_array(stems)))
    WITH (gin_pending_list_limit = 256);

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

-- A tsvector's text quotes a stem just as a tsquery needs it.
CREATE FUNCTION any_of(school uuid, stems text[]) RETURNS tsquery LANGUAGE sql IMMUTABLE
RETURN replace(keys_of(school, stems)::text, ' ', '|')::tsquery;

-- Row-level security keeps @@ from using its index, so this runs with its owner's rights and
-- filters by institution itself. Only a role that may use this schema can call it.
--
-- It scores about `budget` passages, however large the school. They pass the finest sieves: a rare
-- stem, a stem that comes again and again, or several common ones together. Where fewer than
-- that have any of the stems, it is plain BM25.
CREATE FUNCTION best_by_words(query text, courses uuid[], most integer, budget integer)
RETURNS TABLE (score double precision, passage uuid)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = embed, pg_temp
SET enable_seqscan = off
-- A bitmap that outgrows this has keys_of worked out again for each row, which is slow.
SET work_mem = '64MB'
AS $$
DECLARE
    k1 constant double precision := 1.2;
    b constant double precision := 0.75;
    most_stems constant integer := 32;
    most_combined constant integer := 4;
    school constant uuid := current_institution();
    places constant text[] := ARRAY(SELECT '@' || unnest(coalesce(courses, ARRAY[school])));
    total double precision;
    mean_words double precision;
    in_scope double precision;
    asked text[];
    shares double precision[];
    rarities double precision[];
    sieves tsquery[];
BEGIN
    SELECT passages, words::double precision / nullif(passages, 0) INTO total, mean_words
    FROM word_counts WHERE institution = school;
    SELECT sum(passages) INTO in_scope
    FROM stem_counts WHERE institution = school AND stem = ANY(places);

    SELECT array_agg(stem ORDER BY passages, stem),
           array_agg(passages / total ORDER BY passages, stem),
           array_agg(ln(1 + (total - passages + 0.5) / (passages + 0.5)) ORDER BY passages, stem)
    INTO asked, shares, rarities
    FROM (
        SELECT stem, passages FROM stem_counts
        WHERE institution = school AND stem = ANY(tsvector_to_array(to_tsvector('stemmed', query)))
        ORDER BY passages, stem LIMIT most_stems
    ) AS rarest;
    IF asked IS NULL OR in_scope IS NULL THEN
        RETURN;
    END IF;

    WITH RECURSIVE single AS (
        SELECT any_of(school, ARRAY[stem]) AS sieve, share, place,
               sum(share) OVER (ORDER BY place) AS so_far
        FROM unnest(asked, shares) WITH ORDINALITY AS each (stem, share, place)
    ), common AS (
        SELECT * FROM single WHERE so_far * in_scope > budget / 2 ORDER BY place LIMIT most_combined
    ), combined AS (
        SELECT sieve, share, place, 1 AS size FROM common UNION ALL
        SELECT combined.sieve && common.sieve, combined.share * common.share, common.place, size + 1
        FROM combined JOIN common ON common.place > combined.place WHERE size < 3
    ), every AS (
        SELECT sieve, share FROM single
        UNION ALL SELECT sieve, share FROM combined WHERE size > 1
        UNION ALL SELECT any_of(school, ARRAY[stem]), passages / total FROM stem_counts
        WHERE institution = school AND stem = ANY(ARRAY(
            SELECT asked[place] || times FROM common, unnest('{#2,#4}'::text[]) AS times))
    )
    SELECT array_agg(CASE WHEN courses IS NULL THEN sieve ELSE sieve && any_of(school, places) END)
    INTO sieves FROM (
        SELECT sieve, share * in_scope AS passing,
               (sum(share) OVER (ORDER BY share ROWS UNBOUNDED PRECEDING) - share) * in_scope AS before
        FROM every
    ) AS finest_first
    -- Only a few would be taken from one that lets too many through, so that is a last resort.
    WHERE before < least(2 * most, budget) OR before < budget AND before + passing <= 2 * budget
       OR (SELECT max(so_far) FROM single) * in_scope <= 2 * budget;

    RETURN QUERY
    SELECT (
        SELECT sum(
            rarities[array_position(asked, lexeme)] * cardinality(positions) * (k1 + 1)
            / (cardinality(positions) + k1 * (1 - b + b * words / mean_words)))
        FROM unnest(matched)
    ), found.passage
    FROM (
        SELECT DISTINCT ON (passed.passage) passed.* FROM unnest(sieves) AS sieve, LATERAL (
            SELECT wordings.passage, words, ts_filter(setweight(stems, 'A', asked), '{a}') AS matched
            FROM wordings
            -- IS TRUE keeps the planner from the primary key, which would read the whole school.
            WHERE keys_of(institution, tsvector_to_array(stems)) @@ sieve
              AND (institution = school) IS TRUE
            LIMIT budget * 2
        ) AS passed
    ) AS found
    ORDER BY 1 DESC, 2 LIMIT most;
END $$;

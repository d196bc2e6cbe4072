-- The passages in which the stems of one of the phrases stand side by side. Like best_by_words, it
-- runs with its owner's rights in order to use the index, and filters by institution itself.
CREATE FUNCTION passages_with_phrase(phrases text[], courses uuid[], most integer)
RETURNS SETOF uuid
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = embed, pg_temp
SET enable_seqscan = off
SET work_mem = '64MB'
AS $$
DECLARE
    school constant uuid := current_institution();
    sieve tsquery;
    adjacent tsquery;
BEGIN
    SELECT string_agg(replace(keys_of(school, stems)::text, ' ', '&'), '|')::tsquery,
           string_agg(phraseto_tsquery('stemmed', phrase)::text, '|')::tsquery
    INTO sieve, adjacent
    FROM unnest(phrases) AS phrase, tsvector_to_array(to_tsvector('stemmed', phrase)) AS stems
    WHERE cardinality(stems) > 0;
    IF sieve IS NULL OR cardinality(courses) = 0 THEN
        RETURN;
    END IF;
    IF courses IS NOT NULL THEN
        sieve := sieve && any_of(school, ARRAY(SELECT '@' || unnest(courses)));
    END IF;

    RETURN QUERY
    SELECT passage FROM wordings
    WHERE keys_of(institution, tsvector_to_array(stems)) @@ sieve
      AND (institution = school) IS TRUE AND stems @@ adjacent
    LIMIT most;
END $$;

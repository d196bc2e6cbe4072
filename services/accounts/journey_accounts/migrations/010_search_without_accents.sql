-- Most text is ASCII, and is spared the work.
CREATE FUNCTION without_accents(words text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN octet_length(words) = length(words) THEN words
            ELSE regexp_replace(normalize(words, NFD), '[\u0300-\u036f]', '', 'g') END;

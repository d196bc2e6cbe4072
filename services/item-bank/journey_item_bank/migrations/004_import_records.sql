-- Earlier imports of questions join the history, and can be undone. Who imported a file, and
-- when, is known only from the items that it added.
INSERT INTO import_records
    (id, institution, kind, filename, courses, imported_by, imported_at, counts, total_changes)
SELECT imports.id, imports.institution, 'items', report->>'filename', ARRAY[imports.course],
       (min(requested_by) FILTER (WHERE version = 1))::uuid,
       min(created_at) FILTER (WHERE version = 1),
       jsonb_build_object('questions', (report->'counts') - 'outdated'), count(*)
FROM imports JOIN versions ON imported_in = imports.id JOIN items ON items.id = item
WHERE imports.id NOT IN (SELECT id FROM import_records)
GROUP BY imports.id HAVING min(version) = 1;

WITH filed AS (
    SELECT items.institution, item, version, imported_in, outside_id, created_at,
           concat_ws(E'\n\n', nullif(content->>'vignette', ''), content->>'lead_in') AS stem,
           jsonb_build_object(
               'item', item, 'version', version, 'content', content,
               'use', use, 'category', category, 'tags', tags) AS question
    FROM versions JOIN items ON id = item
)
INSERT INTO import_changes (id, institution, import, position, shown, key, before, after, students)
SELECT gen_random_uuid(), made.institution, made.imported_in,
       row_number() OVER (PARTITION BY made.imported_in ORDER BY made.created_at, made.item),
       jsonb_build_object(
           'row', 0, 'what', 'questions',
           'label', concat(made.outside_id || ': ', left(made.stem, 80)),
           'action', CASE WHEN made.version = 1 THEN 'added' ELSE 'changed' END,
           'fields', CASE WHEN made.stem = earlier.stem THEN '[]' ELSE jsonb_build_array(
               jsonb_build_object('name', 'Stem', 'old', earlier.stem, 'new', made.stem)) END),
       made.item, earlier.question, made.question, '{}'
FROM filed AS made
JOIN import_records ON import_records.id = made.imported_in AND sha256 IS NULL
LEFT JOIN filed AS earlier ON (earlier.item, earlier.version) = (made.item, made.version - 1);

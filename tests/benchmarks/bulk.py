"""Makes a school larger, by writing straight into Postgres."""

import re

from journey_runtime.terminal import note
from tests.benchmarks.full_school import A_YEARS_ANSWERS

# A copy's ids have its number in this place.
_MIDDLE_OF_AN_ID = "-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-"
# The runtime's work in progress, and embed's tables, which the search benchmark fills.
_TABLES = """
    SELECT oid::regclass::text AS name FROM pg_class WHERE relkind = 'r'
    AND relname NOT IN ('inbox', 'outbox', 'jobs', 'graph_watches', 'idempotent_replies')
    AND relnamespace <> 'embed'::regnamespace
    AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'institution')
    ORDER BY 1
"""
_COLUMNS = """
    SELECT quote_ident(attname) AS name, format_type(atttypid, NULL) AS type FROM pg_attribute
    WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped
    AND attgenerated = '' AND attidentity = '' ORDER BY attnum
"""
_INDEXES = """
    SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition,
           indisunique, indimmediate FROM pg_index WHERE indrelid = $1::text::regclass
"""
# So sync-retry takes the copies to the graph.
_RESENT_AT_ONCE = {"state": "'pending'", "sent_at": "now() - interval '1 day'"}

_TWINS = """
    WITH answering AS (
        SELECT aliases.id AS alias, target AS student, count(*) >= {busy} AS is_busy,
               row_number() OVER (PARTITION BY count(*) >= {busy} ORDER BY target) AS place
        FROM mastery.aliases JOIN mastery.attempts ON student_alias = aliases.id GROUP BY 1
    ), twins AS (
        SELECT idle.alias, idle.student, busy.alias AS busy_alias, busy.student AS busy_student
        FROM answering AS idle JOIN answering AS busy ON busy.is_busy AND NOT idle.is_busy
        AND busy.place = 1 + idle.place % (SELECT count(*) FROM answering WHERE is_busy)
    ), estimated AS (
        INSERT INTO mastery.estimates
        SELECT institution, twins.student, concept, state, probability, low, high, evidence,
               earlier, last_at, courses
        FROM twins JOIN mastery.estimates ON estimates.student = busy_student
        ON CONFLICT DO NOTHING
    )
    INSERT INTO mastery.attempts
    SELECT institution, md5(id::text || alias)::uuid, revision, digest, outside_id || alias, alias,
           item_alias, item_version, exam, at, option, score, held, withdrawn, stands
    FROM twins JOIN mastery.attempts ON student_alias = busy_alias
"""


def give_everyone_a_years_answers(installation):
    note("  Giving each student a year's answers")
    installation.sql(_TWINS.format(busy=A_YEARS_ANSWERS))
    installation.sql("VACUUM ANALYZE")


def multiply(school, times):
    """Copies all of its rows. Each copy changes every id alike, so its rows refer to each other."""
    installation = school.installation
    for table in (each["name"] for each in installation.sql(_TABLES)):
        if rows := installation.count(f"{table} WHERE institution = $1", school.id):
            note(f"  Copying the {rows:,} rows of {table}")
            _copy(installation, table, school.id, times - 1)
    installation.sql("VACUUM ANALYZE")


def _copy(installation, table, institution, copies):
    sql = installation.sql
    types = {each["name"]: each["type"] for each in sql(_COLUMNS, table)}
    sample = f"SELECT FROM (SELECT * FROM {table} LIMIT 20000) AS some_rows"
    with_ids = {
        name
        for name in types.keys() - {"institution"}
        if types[name] == "uuid" or sql(f"{sample} WHERE {name}::text ~ $1", _MIDDLE_OF_AN_ID)
    }
    marked = [_marked(name, institution) if name in with_ids else name for name in types]
    number = "'-0000-0000-' || lpad(n::text, 4, '0') || '-'"
    values = {name: name for name in types}
    values |= {name: f"replace({name}, '-COPY-', {number})::{types[name]}" for name in with_ids}
    values |= _RESENT_AT_ONCE if table.endswith(".graph_sync") else {}
    indexes = sql(_INDEXES, table)
    for index in (each for each in indexes if each["indisunique"]):
        keys = types.keys() & re.findall(r"\w+", index["definition"].partition(" USING ")[2])
        if not keys & with_ids and not table.endswith(".graph_sync"):
            values |= {name: f"n || {name}" for name in keys if types[name] == "text"}
    rebuilt = [each for each in indexes if not each["indisunique"]]
    statements = [
        # Without triggers and foreign keys, the tables' order doesn't matter.
        "SET LOCAL session_replication_role = replica",
        *(f"DROP INDEX {each['name']}" for each in rebuilt),
        f"""
        WITH marked ({", ".join(types)}) AS MATERIALIZED (
            SELECT {", ".join(marked)} FROM {table} WHERE institution = '{institution}')
        INSERT INTO {table} ({", ".join(values)}) SELECT {", ".join(values.values())}
        FROM generate_series(1, {copies}) AS n,
             LATERAL (SELECT * FROM marked WHERE n > 0 OFFSET 0) AS it
        {"ON CONFLICT DO NOTHING" if all(each["indimmediate"] for each in indexes) else ""}
        """,
        *(each["definition"] for each in rebuilt),
    ]
    sql(f"DO $$ #variable_conflict use_column\nBEGIN {'; '.join(statements)}; END $$")


def _marked(column, institution):
    """As text, with a mark for the middle of each id but the school's."""
    marked = f"regexp_replace({column}::text, '{_MIDDLE_OF_AN_ID}', '-COPY-', 'g')"
    school = re.sub(_MIDDLE_OF_AN_ID, "-COPY-", str(institution))
    return f"replace({marked}, '{school}', '{institution}')"

import re
from collections.abc import Mapping, Sequence
from uuid import UUID

from more_itertools import chunked

from journey_accounts.audit import wording
from journey_accounts.audit.former_names_store import ERASED, FormerName
from journey_accounts.audit.schemas import AuditEntry, AuditFilter
from journey_contracts.base import UUID_PATTERN
from journey_contracts.common_events import ActionAudited
from journey_contracts.institutions import AuditNamesRequested
from journey_contracts.reviews import Verdict
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column
from journey_school.erasure.store import erased_among

# The beginnings of the actions whose targets only another service can name.
NAMED_BY_OWNER = (
    "concept.",
    "prerequisite.",
    "standard_term.",
    "item.",
    "outside_id.",
    "exam.",
    "document.",
)
_NAMES_AT_ONCE = 500

# People are named only as the log is read, so that no entry holds a student's name. Each name has
# its span of time, and an entry gets the one that it falls in.
_ENTRIES = f"""
    WITH last_names AS (
        SELECT DISTINCT ON (id) id, name, email, code FROM (
            SELECT id, name, email, NULL, 1 FROM people
            UNION ALL SELECT student, '{ERASED}', NULL, NULL, 2 FROM erased_students
            UNION ALL SELECT id, name, email, code, 3 FROM former_names WHERE until = 'infinity'
            UNION ALL SELECT id, code || ' ' || title, NULL, code, 4 FROM courses
            UNION ALL SELECT id, name, NULL, NULL, 5 FROM integrations
            UNION ALL SELECT id, name, NULL, NULL, 6 FROM institutions
                      WHERE current_institution() IN (id, '00000000-0000-0000-0000-000000000000')
            UNION ALL SELECT id, school, NULL, NULL, 7 FROM applications
                      WHERE current_institution() = '00000000-0000-0000-0000-000000000000'
            UNION ALL SELECT target, name, NULL, NULL, 8 FROM audit_names WHERE name IS NOT NULL
        ) AS known (id, name, email, code, rank) ORDER BY id, rank
    ), names AS (
        SELECT id, name, email, code, tstzrange(lag(until) OVER in_turn, until) AS span,
               nullif(lag(name) OVER in_turn, name) AS old_name,
               nullif(lag(email) OVER in_turn, email) AS old_email
        FROM (
            SELECT id, name, email, code, until FROM former_names WHERE isfinite(until)
            UNION ALL SELECT id, name, email, code, 'infinity' FROM last_names
        ) AS every_name
        WINDOW in_turn AS (PARTITION BY id ORDER BY until)
    )
    SELECT * FROM (
        SELECT entry.id, at, actor, action, target, course, detail, mentions,
               CASE WHEN actors.email IS NOT NULL THEN actors.name END AS actor_name,
               CASE WHEN targets.email IS NULL THEN target_name ELSE targets.name END
                   AS target_name,
               courses.code AS course_code,
               coalesce(actors.name, CASE
                   WHEN actor = 'operator' THEN 'The operator'
                   WHEN actor ^@ 'integration:' THEN 'An integration'
                   WHEN actor ~ '^{UUID_PATTERN}$' THEN 'A super admin'
                   ELSE 'Journey OS' END) AS who,
               CASE WHEN targets.email IS NULL THEN coalesce(target_name, targets.name)
                    ELSE targets.name END AS about,
               CASE
                   WHEN action = 'person.edited' AND note ~ '^(name|address)'
                        AND coalesce(targets.old_name, targets.old_email) IS NOT NULL
                   THEN concat_ws(', ',
                       'name from ' || targets.old_name || ' to ' || targets.name,
                       'address from ' || targets.old_email || ' to ' || targets.email,
                       substring(note FROM 'outside ids'))
                   WHEN mentions IS NULL THEN nullif(note, coalesce(target_name, targets.name))
                   ELSE regexp_replace(
                       replace(note, mentions::text, coalesce(mentioned.name, 'one that has gone')),
                       '{UUID_PATTERN}', 'another', 'g') END AS note
        FROM (SELECT * FROM audit_log WHERE {{narrowing}}) AS entry
        LEFT JOIN names AS actors
            ON actors.id::text = replace(actor, 'integration:', '') AND at <@ actors.span
        LEFT JOIN names AS targets ON targets.id = target AND at <@ targets.span
        LEFT JOIN names AS mentioned ON mentioned.id = mentions AND at <@ mentioned.span
        LEFT JOIN names AS courses ON courses.id = course AND at <@ courses.span
    ) AS entries
"""
# $1 has each action's wording. What programs read, the action and the detail, is searched too.
_TEXT = """
    replace(replace(replace(replace(
        lower(concat_ws(' ', who, $1::jsonb->>action, about, note, course_code, action, detail)),
        '…', ''), ': ', ' '), ', ', ' '), '. ', ' ')
"""


async def add_entries(work: Work, actions: Sequence[ActionAudited]) -> None:
    rows = []
    for action in actions:
        delivery = work.delivery_of(action)
        # A student's own words, such as a key's name, may arrive after their erasure.
        if action.action.startswith("mcp_key.") and await _is_erased(work, delivery.actor):
            action = action.model_copy(update={"detail": None, "target_name": None})
        shown = {
            "note": wording.note_of(action.detail),
            "mentions": wording.mentioned_in(action.detail),
        }
        rows.append(dict(action) | shown | {"at": delivery.happened_at, "actor": delivery.actor})
    query = """
        INSERT INTO audit_log
            (at, actor, action, course, target, target_name, detail, note, mentions)
        SELECT at, actor, action, course, target, target_name, detail, note, mentions
        FROM jsonb_populate_recordset(NULL::audit_log, $1)
    """
    await work.db.execute(query, rows)


async def _is_erased(work: Work, actor: str) -> bool:
    return bool(re.fullmatch(UUID_PATTERN, actor) and await erased_among(work, [UUID(actor)]))


async def entries(work: Work, wanted: AuditFilter, window: Window) -> list[AuditEntry]:
    """Newest first. A text is looked for as it stands or, where no entry has that, word by word."""
    # The planner expects few entries, and would go through all the names for each.
    await work.db.execute("SET LOCAL enable_nestloop = off")
    words = wording.search_words(wanted.text or "")
    if not words:
        where = _narrowed(WhereClause(), wanted)
        order = window.falling("at", "audit_log", where)
        query = _ENTRIES.replace("{narrowing}", f"{where} {order}")
        return await fetch_all(work.db, AuditEntry, f"{query} {order}", *where.values)
    phrase = [" ".join(words)]
    found = await _search(work, wanted, phrase, window)
    if found or len(words) == 1:
        return found
    if window.after and await _search(work, wanted, phrase, Window(None, 0)):
        return []
    return await _search(work, wanted, words, window)


async def _search(
    work: Work, wanted: AuditFilter, parts: Sequence[str], window: Window
) -> list[AuditEntry]:
    actions = await work.db.fetch("SELECT DISTINCT action FROM audit_log")
    wordings = {action: wording.action_in_words(action) for (action,) in actions}
    patterns = ["%" + re.sub(r"[\\%_]", r"\\\g<0>", part) + "%" for part in parts]
    where = _narrowed(WhereClause(wordings, patterns), wanted)
    order = window.falling("at", "audit_log", where)
    query = f"""
        {_ENTRIES.replace("{narrowing}", str(where))}
        WHERE without_accents({_TEXT}) LIKE ALL(ARRAY(SELECT without_accents(unnest($2::text[]))))
        {order}
    """
    return await fetch_all(work.db, AuditEntry, query, *where.values)


def _narrowed(where: WhereClause, wanted: AuditFilter) -> WhereClause:
    where.add("actor = ?", wanted.actor)
    where.add("action ^@ ?", wanted.action)
    where.add("target = ?", wanted.target)
    where.add("course = ?", wanted.course)
    where.add("at >= ?", wanted.since)
    where.add("at < ?", wanted.before)
    return where


async def request_missing_names(work: Work, targets: Sequence[UUID] | None = None) -> None:
    """Asks the owners to name what these targets' entries, or else all entries, leave unnamed."""
    where = WhereClause(NAMED_BY_OWNER, list(Verdict))
    where.add("target = ANY(?)", targets)
    # A decision's target is its task, whose title is in the detail.
    query = f"""
        SELECT unnest(ARRAY[CASE WHEN target_name IS NULL THEN target END, mentions]) FROM audit_log
        WHERE action ^@ ANY($1) AND split_part(action, '.', 2) <> ALL($2) AND {where}
        EXCEPT SELECT NULL
    """
    if unnamed := await fetch_column(work.db, query, *where.values):
        query = """
            SELECT unnest($1::uuid[]) EXCEPT SELECT target FROM audit_names WHERE target = ANY($1)
            EXCEPT SELECT id FROM people WHERE id = ANY($1)
            EXCEPT SELECT student FROM erased_students
        """
        for rows in chunked(await work.db.fetch(query, unnamed), _NAMES_AT_ONCE):
            work.publish(AuditNamesRequested(targets=tuple(target for (target,) in rows)))


async def save_names(work: Work, names: Mapping[UUID, str]) -> None:
    query = "INSERT INTO audit_names (target, name) VALUES ($1, $2) ON CONFLICT DO NOTHING"
    await work.db.executemany(query, sorted(names.items()))


async def redact_student(work: Work, student: UUID, names: Sequence[FormerName]) -> None:
    """Takes out what they wrote, and their names and addresses wherever someone has typed them."""
    # A single word is as likely to be a drug or a disease.
    full_names = {former.name for former in names if " " in former.name}
    addresses = {former.email for former in names if former.email}
    typed = sorted(full_names | addresses, key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, typed))})(?!\w)"
    await work.db.execute("SELECT set_config('journey.erasing', 'on', true)")
    query = """
        UPDATE audit_log SET detail = NULL, note = NULL, target_name = NULL
        WHERE actor = $1 AND action ^@ 'mcp_key.'
    """
    await work.db.execute(query, str(student))
    query = """
        UPDATE audit_log SET detail = regexp_replace(detail, $1, $2, 'gi'),
                             note = regexp_replace(note, $1, $2, 'gi'),
                             target_name = regexp_replace(target_name, $1, $2, 'gi')
        WHERE detail ~* $1 OR target_name ~* $1
    """
    await work.db.execute(query, pattern, ERASED.lower())
    query = "UPDATE audit_names SET name = regexp_replace(name, $1, $2, 'gi') WHERE name ~* $1"
    await work.db.execute(query, pattern, ERASED.lower())
    query = """
        UPDATE import_records SET filename = regexp_replace(filename, $1, $2, 'gi')
        WHERE filename ~* $1
    """
    await work.db.execute(query, pattern, ERASED.lower())

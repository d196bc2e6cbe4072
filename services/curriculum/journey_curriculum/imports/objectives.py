"""The map that a school already has: sessions, their objectives, and the ILOs of those."""

import re
from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID, uuid4

from more_itertools import map_reduce

from journey_contracts.formatting import shortened
from journey_curriculum.imports import ended_terms, session_details
from journey_curriculum.imports import sessions as map_sessions
from journey_curriculum.imports.plan_changes import PlanChanges, is_other_topic
from journey_curriculum.imports.rows import (
    COURSE,
    Lookup,
    require_agreement,
    rows_by_plan,
    save_plans,
)
from journey_curriculum.imports.sessions import DATE, SECTION, SESSION, TEXT, WEEK
from journey_curriculum.objectives import ilo_mapping, rules
from journey_curriculum.plans.plan import MOST_SLOS, Plan
from journey_curriculum.plans.records import (
    IMPORTED,
    Approval,
    LinkState,
    Signature,
    Slo,
    changed,
    text_key,
)
from journey_curriculum.sessions.instructors import Directory
from journey_files.documents.html.cells import shown_text
from journey_files.imports.changes import Changes
from journey_files.spreadsheets.date_cells import DateOrder, dates_in
from journey_files.spreadsheets.tables import Column, Layout, Row, Table
from journey_files.text.characters import fold_heading
from journey_runtime import Work
from journey_terminology.prose.stems import stems

CODE = Column("Objective code", "SLO code,SLO ID,SLO number,Objective ID,Objective number,Code")
BLOOM = Column("Bloom", "Bloom level,Bloom taxonomy,Cognitive level")
ILOS = Column(
    "ILOs",
    "ILO code,Mapped ILO,Fulfills,Maps to,Course outcome,Course objective,Outcome",
    longest=4000,
)
DRAFTS = Column("Unverified ILOs", "Draft ILOs", longest=4000)
_OF_A_MAP = (COURSE, SECTION, SESSION, WEEK, DATE, CODE, TEXT, BLOOM, ILOS, DRAFTS)
COLUMNS = (*_OF_A_MAP, *session_details.EXPORTED)
LAYOUT = Layout(
    (*COLUMNS, *session_details.ONLY_READ),
    "Objectives,Objective map,SLOs,Map,Curriculum map",
    read_cell=shown_text,
)

# In today's words, and in those of 1956.
_LEVEL_NAMES = {
    1: "1 remember remembering knowledge recall",
    2: "2 understand understanding comprehension",
    3: "3 apply applying application",
    4: "4 analyze analyse analyzing analysing analysis",
    5: "5 evaluate evaluating evaluation",
    6: "6 create creating synthesis",
}
_LEVELS = {name: level for level, names in _LEVEL_NAMES.items() for name in names.split()}
_MOST_COMPARED = 100
_Placed = tuple[Row, UUID | None]


async def apply_objectives(
    work: Work,
    table: Table,
    changes: Changes,
    ended: ended_terms.PastTerms,
    course: UUID | None,
    order: DateOrder | None,
    verify: bool,
    directory: Directory,
    signature: Signature | None = None,
) -> None:
    """A schedule is a map with no column of objectives."""
    signature = signature or Signature.now(work.actor)
    reader = session_details.DetailsReader(table, directory)
    details = {row.number: reader.read(row) for row in table.rows}
    changes.matches += reader.matches.values()
    is_schedule = TEXT not in table.headings
    dates = dates_in(table, [DATE], order)
    plans = []
    for before, rows in await rows_by_plan(work, table, course):
        plan = before.copy()
        telling = details if is_schedule else None
        sessions = map_sessions.read_sessions(plan, rows, dates, signature, telling)
        placed = list(zip(rows, sessions, strict=True))
        put_details(plan, placed, details, signature)
        numbers = read_objectives(plan, placed, signature, verify)
        recorded = PlanChanges(changes, before, plan)
        first_rows = {session: row.number for row, session in reversed(placed) if session}
        for session, number in first_rows.items():
            recorded.session(session, number)
        for key, number in numbers.items():
            recorded.objective(key, number)
        recorded.mappings(numbers)
        has_objectives = any(slo.is_approved for slo in before.slos.values())
        if has_objectives or before.offering.id in ended.recorded:
            ended_terms.warn_of_ended_term(changes, ended, plan)
        await ended_terms.warn_of_stray_dates(work, changes, before, plan)
        plans.append((before, plan, rows[-1]))
    await save_plans(work, table, plans)


def put_details(
    plan: Plan,
    placed: Sequence[_Placed],
    details: Mapping[int, session_details.RowDetails],
    signature: Signature,
) -> None:
    for key, rows in map_reduce(placed, lambda pair: pair[1], lambda pair: pair[0]).items():
        if key is not None:
            detailed = session_details.with_details(plan.sessions[key], rows, details)
            plan.put(rules.edited(plan.sessions[key], detailed, signature))
        elif stray := next((row for row in rows if not details[row.number].is_empty), None):
            stray.remark(None, "Hours, methods, instructors and keywords need a session to go in.")


def read_objectives(
    plan: Plan, placed: Sequence[_Placed], signature: Signature, verify: bool
) -> dict[UUID, int]:
    """Gives the first row of each objective that the table names, or puts another in place of."""
    ilos = _ilos(plan)
    for row, _ in placed:
        if not row[TEXT] and any(row[column] for column in (CODE, BLOOM, ILOS, DRAFTS)):
            row.needed(TEXT)
    stated = [(row, session) for row, session in placed if row[TEXT]]
    keys = _identify(plan, stated)
    if len(keys) > MOST_SLOS:
        stated[-1][0].fault(None, f"A course has at most {MOST_SLOS:,} objectives.")
        return {}
    named = set(keys.values())
    left_alone = map_reduce(
        (slo for slo in plan.slos.values() if slo.is_approved and slo.id not in named),
        lambda slo: slo.session,
        lambda slo: (slo.text, set(stems(slo.text))),
    )
    given: dict[UUID, dict[Column, tuple[object, int]]] = {}
    numbers: dict[UUID, int] = {}
    for row, session in stated:
        key = keys[session, text_key(row[TEXT])]
        if (other := plan.slos.get(key)) and is_other_topic(other.text, row[TEXT]):
            # Under a new id, so that nothing approved of the old words counts for these.
            if other.status is not Approval.REJECTED:
                rules.remove_slo(plan, other, signature)
                numbers[key] = row.number
            key = keys[session, text_key(row[TEXT])] = uuid4()
        existing = plan.slos.get(key) or rules.new_slo(plan, key, row[TEXT], signature)
        if existing.status is Approval.REJECTED:
            row.remark(TEXT, "A person has rejected this objective, so it is left out.")
            continue
        if key not in plan.slos:
            _remark_on_likeness(row, left_alone.get(session, ()))
        numbers.setdefault(key, row.number)
        level = _level(row)
        require_agreement(given.setdefault(key, {}), row, BLOOM, level)
        slo = rules.reworded(existing, row[TEXT], signature.at)
        slo = changed(slo, session=session or slo.session, code=row[CODE] or slo.code)
        slo = rules.with_bloom_level(slo, level, signature) if level else slo
        slo = rules.edited(existing, slo, signature)
        for column in (ILOS, DRAFTS):
            for ilo in ilos.listed_in(row, column, f"an ILO of {plan.course.code}"):
                slo = _link(plan, slo, ilo, row, signature, verify and column is ILOS)
        plan.put(slo)
    return numbers


def _remark_on_likeness(row: Row, others: Sequence[tuple[str, set[str]]]) -> None:
    """Left and right heart failure differ by one word too, so likeness alone replaces nothing."""
    words = set(stems(row[TEXT]))
    for text, other_words in others[:_MOST_COMPARED]:
        if 2 * len(words & other_words) > len(words | other_words):
            cure = "If it replaces that, edit or remove that one, or give both one code."
            row.remark(TEXT, f'This is added beside "{shortened(text)}". {cure}')
            return


def _identify(plan: Plan, stated: Sequence[_Placed]) -> dict[tuple[UUID | None, str], UUID]:
    """By its words in its session, then by its code there, and then by its words elsewhere.

    Words come first because inserting an objective renumbers those after it.
    """
    wanted = {(session, text_key(row[TEXT])): fold_heading(row[CODE]) for row, session in stated}
    named_sessions = {session for session, _ in wanted}
    index: dict[tuple[object, ...], list[UUID]] = {}
    for slo in plan.slos.values():
        words = text_key(slo.text)
        code = fold_heading(slo.code or "")
        session = _approved_session(plan, slo)
        marks: list[tuple[object, ...]] = [("words", session, words), ("anywhere", None, words)]
        if code:
            marks += [("code", session, code), ("both", words, code)]
        # The same words in a session that the file leaves alone are another objective.
        if session is None or session in named_sessions or not slo.is_approved:
            marks.append(("loose", words))
        for mark in marks:
            index.setdefault(mark, []).append(slo.id)
    keys: dict[tuple[UUID | None, str], UUID] = {}
    claimed: set[UUID] = set()
    for way in ("words", "both", "loose", "anywhere", "code"):
        for (session, words), code in wanted.items():
            ways: dict[str, tuple[object, ...]] = {
                "words": (session, words),
                "both": (words, code),
                "loose": (words,),
                "anywhere": (session, words),
                "code": (session, code),
            }
            free = (key for key in index.get((way, *ways[way]), ()) if key not in claimed)
            if (session, words) not in keys and (key := next(free, None)):
                keys[session, words] = key
                claimed.add(key)
    return {mark: keys.get(mark) or uuid4() for mark in wanted}


def _link(plan: Plan, slo: Slo, ilo: UUID, row: Row, signature: Signature, verify: bool) -> Slo:
    code = plan.ilos[ilo].code
    existing = slo.link_to(ilo)
    if existing and existing.state is LinkState.REJECTED:
        row.remark(ILOS, f"A verifier has rejected the mapping to {code}, so it is left out.")
        return slo
    slo = ilo_mapping.map_to(plan, slo, ilo, changed(signature, by=f"{IMPORTED}{signature.by}"))
    link = slo.link_to(ilo)
    if not (verify and link and link.state is LinkState.MAPPED):
        return slo
    if plan.second_person and link.mapped.by == signature.by:
        row.remark(ILOS, f"You mapped this to {code} yourself, so someone else must verify it.")
        return slo
    return ilo_mapping.judge(plan, slo, changed(link, queued=False), ilo, signature)


def _ilos(plan: Plan) -> Lookup[UUID]:
    names = []
    for ilo in plan.ilos.values():
        number = re.sub(r"^\D+", "", ilo.code)
        written = (ilo.text, ilo.label, f"{plan.course.code} {ilo.code}", f"ILO {ilo.code}", number)
        names += [(name, ilo.id) for name in written if name]
    return Lookup({ilo.code: ilo.id for ilo in plan.ilos.values()}, names)


def _level(row: Row) -> int | None:
    words = re.findall(r"[a-z]+|[0-9]+", row[BLOOM].casefold())
    levels = {_LEVELS[word] for word in words if word in _LEVELS}
    if row[BLOOM] and len(levels) != 1:
        row.fault(BLOOM, f'"{row[BLOOM]}" is not one Bloom level. Give 1 to 6, or its name.')
    return min(levels, default=None)


def objective_rows(plan: Plan, directory: Directory) -> Iterator[Sequence[object]]:
    """What has been approved. A session with no objective has a row of its own."""
    approved = (slo for slo in plan.ordered_slos if slo.is_approved)
    by_session = map_reduce(approved, lambda slo: _approved_session(plan, slo))
    # First, or a reader would take them for more of the session above.
    for slo in by_session.get(None, ()):
        no_details = [None] * len(session_details.EXPORTED)
        yield plan.course.code, None, None, None, None, *_objective_cells(plan, slo), *no_details
    for session in plan.ordered_sessions:
        if session.is_approved:
            where = plan.sections[session.section].name, session.title, session.week, session.date
            cells = [_objective_cells(plan, slo) for slo in by_session.get(session.id, ())]
            details = session_details.exported_cells(session, directory)
            yield from ((plan.course.code, *where, *row, *details) for row in cells or [[None] * 5])


def _approved_session(plan: Plan, slo: Slo) -> UUID | None:
    return slo.session if slo.session and plan.sessions[slo.session].is_approved else None


def _objective_cells(plan: Plan, slo: Slo) -> Sequence[object]:
    def codes(state: LinkState) -> str:
        return "; ".join(plan.ilos[link.ilo].code for link in slo.fulfills if link.state is state)

    level = plan.bloom_title(slo)
    return slo.code, slo.text, level, codes(LinkState.VERIFIED), codes(LinkState.MAPPED)

"""ILOs, with the entries of frameworks that the importing admin accepts for them."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from uuid import UUID, uuid4

from journey_curriculum.frameworks.editions import OUTCOMES, FrameworkEdition
from journey_curriculum.ilos.rules import accept, mapping_of, put_ilo
from journey_curriculum.imports.ended_terms import PastTerms, warn_of_ended_term
from journey_curriculum.imports.plan_changes import PlanChanges, accepted_codes
from journey_curriculum.imports.rows import (
    COURSE,
    Lookup,
    code_key,
    require_agreement,
    rows_by_plan,
    save_plans,
)
from journey_curriculum.plans.plan import MOST_ILOS, Plan
from journey_curriculum.plans.records import EntryState, Signature, text_key
from journey_files.documents.html.cells import shown_text
from journey_files.imports.changes import Changes
from journey_files.spreadsheets.tables import Column, Layout, Row, Table
from journey_files.text.characters import fold_heading
from journey_runtime import Work
from journey_school.editions import MAPPED

CODE = Column("Code", "ILO code,ILO ID,ILO number,ILO no,Outcome code,Outcome ID,Number,ID,No")
TEXT = Column(
    "Text",
    "ILO text,Outcome text,Description,Outcome,Learning outcome,Institutional learning outcome,"
    "Course outcome,Course objective,Statement,Objective,ILO",
    longest=4000,
    required=True,
)
_ALSO = {
    "acgme": "ACGME competency,ACGME competencies,ACGME domain,Competency,Competencies",
    "epa": "Core EPA",
    "lcme": "LCME element,LCME standard",
    "ume": "UME subcompetency,UME subcompetencies,UME competency,UME competencies",
    "aamc": "AAMC competency,AAMC competencies,PCRS",
    OUTCOMES: "Program objective,Programme outcome,PLO,EPO",
}
ENTRIES = {name: Column(kind.heading, _ALSO[name], longest=4000) for name, kind in MAPPED.items()}
COLUMNS = (COURSE, CODE, TEXT, *ENTRIES.values())
# Beside a column of text, one that is headed "ILO" holds the code.
LAYOUT = Layout(
    COLUMNS,
    "ILOs,Outcomes,Learning outcomes",
    lambda heading: CODE if code_key(heading) in ("ilo", "ilos", "outcome") else None,
    read_cell=shown_text,
)


async def apply_ilos(
    work: Work,
    table: Table,
    changes: Changes,
    ended: PastTerms,
    course: UUID | None,
    signature: Signature | None = None,
) -> None:
    signature = signature or Signature.now(work.actor)
    plans = []
    for before, rows in await rows_by_plan(work, table, course):
        plan = before.copy()
        numbers = read_ilos(plan, rows, signature)
        recorded = PlanChanges(changes, before, plan)
        for key, number in numbers.items():
            recorded.ilo(key, number)
        recorded.mappings(numbers)
        if before.ilos or before.offering.id in ended.recorded:
            warn_of_ended_term(changes, ended, plan)
        plans.append((before, plan, rows[-1]))
    await save_plans(work, table, plans)


def read_ilos(plan: Plan, rows: Sequence[Row], signature: Signature) -> dict[UUID, int]:
    """An ILO is known by its code or, in a row with none, by its text. Gives their first rows."""
    lookups = {name: _entries(plan.frameworks[name]) for name in MAPPED}
    by_code = {code_key(ilo.code): ilo.id for ilo in plan.ilos.values()}
    exact = {fold_heading(ilo.code): ilo.id for ilo in plan.ilos.values()}
    by_text = {text_key(ilo.text): ilo.id for ilo in plan.ilos.values()}
    taken = by_code.keys() | {code_key(row[CODE]) for row in rows}
    free_codes = (code for code in map("ILO-{}".format, count(1)) if code_key(code) not in taken)
    given: dict[UUID, dict[Column, tuple[object, int]]] = {}
    numbers: dict[UUID, int] = {}
    for row in rows:
        if code := row[CODE]:
            key = exact.get(fold_heading(code)) or by_code.setdefault(code_key(code), uuid4())
        else:
            key = by_text.get(text_key(row[TEXT]), uuid4())
        existing = plan.ilos.get(key)
        if not (existing or row.needed(TEXT)) or len(plan.ilos) > MOST_ILOS:
            continue
        numbers.setdefault(key, row.number)
        require_agreement(given.setdefault(key, {}), row, TEXT, row[TEXT])
        if existing:
            ilo = put_ilo(plan, key, existing.code, row[TEXT] or existing.text, signature)
        else:
            ilo = put_ilo(plan, key, code or next(free_codes), row[TEXT], signature)
        by_text[text_key(ilo.text)] = key
        for name, column in ENTRIES.items():
            edition = plan.frameworks[name]
            what = f"an entry of {edition.name} ({edition.edition})"
            for entry in lookups[name].listed_in(row, column, what):
                earlier = mapping_of(ilo, name, entry)
                if earlier and earlier.state is EntryState.REJECTED:
                    row.remark(column, f"An admin has rejected {entry} for it, so it is left out.")
                else:
                    ilo = accept(ilo, edition, entry, signature)
        plan.put(ilo)
    return numbers


def _entries(edition: FrameworkEdition) -> Lookup[str]:
    names = []
    for code, entry in edition.targets.items():
        bare = re.sub(r"^EPA", "", code)
        written = [bare, entry.title, f"{code} {entry.title}", f"Element {code}"]
        names += [(name, code) for name in (*written, f"{edition.framework} {code}") if name]
        # Each specialty numbers its own subcompetencies, and an ILO is mapped to their domain.
        if edition.framework == "acgme" and code.isalpha():
            names += [(f"{code}{number}", code) for number in range(1, 20)]
    return Lookup({code: code for code in edition.targets}, names)


def ilo_rows(plan: Plan) -> Iterator[Sequence[object]]:
    for ilo in plan.ordered_ilos:
        lists = ["; ".join(codes) for codes in accepted_codes(ilo).values()]
        yield plan.course.code, ilo.code, ilo.text, *lists

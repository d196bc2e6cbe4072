"""A new edition of a framework, or a school's own program outcomes."""

import re
from collections.abc import Iterator, Sequence

from journey_contracts.base import derived_id
from journey_contracts.frameworks import FrameworkEntry
from journey_curriculum.frameworks.editions import (
    EDITIONS,
    GROUPS,
    MAPPED,
    HeldEdition,
    OwnEdition,
    frameworks_in_force,
    shipped_frameworks,
)
from journey_curriculum.frameworks.patches import edition_patch
from journey_curriculum.objectives.rules import in_edition
from journey_curriculum.outcomes.rules import under_edition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Doubt, Signature
from journey_curriculum.plans.store import OFFERINGS, load_plan, save_plan
from journey_curriculum.storage import changed
from journey_curriculum.tables.workspace import code_key, current_plans
from journey_files.exchange import Counts, refuse_faults
from journey_files.tables import Column, Layout, Row, Table, folded
from journey_runtime.http.problems import Problem
from journey_runtime.work import Work

CODE = Column("Code", "Number,ID,No,Element number,Outcome code,Element", 50, required=True)
TITLE = Column("Title", "Name,Text,Description,Outcome,Program outcome,Statement", 1000, True)
PARENT = Column("Parent", "Parent code,Group", 50)
COLUMNS = (CODE, TITLE, PARENT)
LAYOUT = Layout(COLUMNS, "Program outcomes,Framework,Entries")
_MOST_ENTRIES = 500


async def take_edition(work: Work, table: Table, counts: Counts, framework: str, name: str) -> None:
    entries = read_entries(table, framework)
    refuse_faults(table)
    signed, old = Signature.now(work.actor), (await frameworks_in_force(work))[framework]
    edition = OwnEdition(
        id=derived_id(work.institution, framework, folded(name)),
        framework=framework,
        name=shipped_frameworks()[framework].name,
        edition=name,
        source="Imported by the school.",
        entries=entries,
        imported_at=signed.at,
    )
    held = {(each.label, each.code): each for each in old.entries}
    for entry in entries:
        counts.count("entries", held.get((entry.label, entry.code)), entry)
    if isinstance(old, OwnEdition) and (old.id, old.entries) == (edition.id, entries):
        return
    await _keep_the_past_whole(work, edition)
    plans = await current_plans(work, None)
    await EDITIONS.save(work, [edition])
    work.project(edition_patch(edition))
    for before in plans:
        plan = _under(before, edition, signed)
        _report_stranded(plan, edition, table, counts)
        await save_plan(work, before, plan)


def read_entries(table: Table, framework: str) -> tuple[FrameworkEntry, ...]:
    """Without a parent, 7.1 is in 7 and PC3 in PC, if the table has those."""
    rows: dict[str, Row] = {}
    for row in table.rows[:_MOST_ENTRIES]:
        code = _code(row.needed(CODE))
        if code and (first := rows.setdefault(code_key(code), row)) is not row:
            cure = "If one is x.10, format the column as text."
            row.fault(CODE, f"Row {first.number} has the same code. {cure}")
    if len(table.rows) > _MOST_ENTRIES:
        table.rows[-1].fault(None, f"A framework has at most {_MOST_ENTRIES} entries.")
    parents = {key: _parent(row, rows) for key, row in rows.items()} if framework in GROUPS else {}
    groups = set(parents.values())
    entries = []
    for key, row in rows.items():
        label, parent = MAPPED[framework].label, parents.get(key)
        if parent and key in groups:
            row.fault(PARENT, "A group can't be in another group.")
        if parent or key in groups:
            label = GROUPS[framework][2 if parent else 0]
        code, above = _code(row[CODE]), _code(rows[parent][CODE]) if parent else None
        entries.append(FrameworkEntry(label=label, code=code, title=row[TITLE], parent=above))
    return tuple(entries)


def _code(written: str) -> str:
    return re.sub(r"(?<=\d),(?=\d)", ".", written).rstrip(".")


def _parent(row: Row, rows: dict[str, Row]) -> str | None:
    if row[PARENT] and code_key(row[PARENT]) not in rows:
        row.fault(PARENT, f'No row has the code "{row[PARENT]}".')
    own = code_key(row[CODE])
    key = code_key(row[PARENT]) or re.sub(r"\.?\d+$", "", own)
    return key if key in rows and key != own else None


async def _keep_the_past_whole(work: Work, edition: OwnEdition) -> None:
    """Correcting an edition in place must not take an entry from under an earlier term."""
    held = await EDITIONS.get(work, edition.id)
    lost = {edition.node(code) for code in held.targets.keys() - edition.targets} if held else set()
    for offering in (await OFFERINGS.load(work)).values() if lost else ():
        plan = await load_plan(work, offering.course, offering.id)
        used = {each.node for ilo in plan.ilos.values() for each in ilo.accepted}
        used |= {tag.node or "" for slo in plan.slos.values() for tag in slo.ume if tag.holds}
        if lost & used and not plan.is_current:
            detail = (
                f"An earlier term of {plan.course.code} is mapped to an entry that this leaves "
                "out. Import it under a new `edition` name."
            )
            raise Problem(409, "edition-in-use", detail)


def _under(before: Plan, edition: HeldEdition, signed: Signature) -> Plan:
    plan = before.copy()
    plan.frameworks = {**plan.frameworks, edition.framework: edition}
    for ilo in before.ilos.values():
        plan.put(under_edition(ilo, edition, signed.at))
    for slo in before.slos.values() if edition.framework == "ume" else ():
        plan.put(changed(slo, ume=in_edition(slo.ume, edition), ranked_for=None))
    return plan


def _report_stranded(plan: Plan, edition: HeldEdition, table: Table, counts: Counts) -> None:
    rows = {_code(row[CODE]): row for row in table.rows}
    for ilo in plan.ordered_ilos:
        for each in ilo.mappings:
            is_stranded = each.doubt in (Doubt.STRANDED, Doubt.ENTRY_RETITLED) and not each.decided
            if each.framework == edition.framework and is_stranded:
                counts.count("stranded mappings", None, each)
                row = rows.get(each.code) or Row(table, 0, {})
                what = "has another title here" if row.number else "this edition lacks"
                mapping = f"{plan.course.code} {ilo.code} is mapped to {each.code} {each.title}"
                row.remark(None, f"{mapping}, which {what}.")


def entry_rows(edition: HeldEdition) -> Iterator[Sequence[object]]:
    return ((entry.code, entry.title, entry.parent) for entry in edition.entries)

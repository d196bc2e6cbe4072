"""A new edition of a framework, or a school's own program outcomes."""

import re
from collections.abc import Iterator, Sequence
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.courses import MappedFramework
from journey_contracts.frameworks import FrameworkEntry
from journey_curriculum.frameworks import store as frameworks_store
from journey_curriculum.frameworks.editions import (
    GROUPS,
    FrameworkEdition,
    ImportedEdition,
    shipped_frameworks,
)
from journey_curriculum.ilos.rules import mapping_of, plan_under
from journey_curriculum.imports.rows import code_key
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import EntryMapping, Signature, changed
from journey_curriculum.plans.store import OFFERINGS, current_plans, load_plan, save_plan
from journey_files.documents.html.cells import shown_text
from journey_files.imports.changes import Changes
from journey_files.imports.table_import import refuse_faults
from journey_files.spreadsheets.tables import Column, Layout, Row, Table
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work
from journey_school.editions import MAPPED
from journey_terminology.prose.stems import keeps_meaning

CODE = Column("Code", "Number,ID,No,Element number,Outcome code,Element", 50, required=True)
TITLE = Column("Title", "Name,Text,Description,Outcome,Program outcome,Statement", 1000, True)
PARENT = Column("Parent", "Parent code,Group", 50)
COLUMNS = (CODE, TITLE, PARENT)
LAYOUT = Layout(COLUMNS, "Program outcomes,Framework,Entries", read_cell=shown_text)
EDITION = "editions"
STRANDED = "stranded mappings"
_MOST_ENTRIES = 500


class InForce(Model):
    edition: str
    own: ImportedEdition | None = None
    namesake: ImportedEdition | None = None
    """What the school held under the imported edition's name."""


class Stranding(Model):
    offering: UUID
    ilo: UUID
    ilo_text: str
    mapping: EntryMapping


async def apply_edition(
    work: Work, table: Table, changes: Changes, framework: str, name: str
) -> None:
    entries = read_entries(table, framework)
    refuse_faults(table)
    signature = Signature.now(work.actor)
    old = (await frameworks_store.frameworks_in_force(work))[framework]
    edition = ImportedEdition(
        id=derived_id(work.institution, framework, fold_heading(name)),
        framework=framework,
        name=shipped_frameworks()[framework].name,
        edition=name,
        source="Imported by the school.",
        entries=entries,
        imported_at=signature.at,
    )
    is_correction = isinstance(old, ImportedEdition) and old.id == edition.id
    _record_entries(changes, table, old, edition, is_correction)
    if is_correction and old.entries == entries:
        return
    namesake = await frameworks_store.EDITIONS.get(work, edition.id)
    changes.record(
        EDITION,
        InForce(edition=old.edition, namesake=namesake),
        InForce(edition=name, own=edition),
        lambda in_force: {"Edition in force": in_force.edition},
        key=edition.id,
        label=edition.name,
        remark="It is corrected under the same name." if is_correction else None,
        counted=False,
    )
    if namesake and not is_correction:
        changes.cautions.append(
            f"{old.edition} was imported after {namesake.edition}. This puts the older edition "
            "in force again."
        )
    if 2 * len(old.targets.keys() & edition.targets.keys()) < len(old.targets):
        changes.cautions.append(
            f"The file lacks most of the entries of {old.name} ({old.edition}), and takes its "
            "place whole. Check that you chose the right framework."
        )
    await _require_past_entries(work, namesake, edition)
    plans = await current_plans(work, None)
    await frameworks_store.put_edition(work, edition.id, edition)
    await frameworks_store.publish_editions(work, MappedFramework(framework))
    for before in plans:
        plan = plan_under(before, edition, signature)
        _report_stranded(before, plan, edition, table, changes)
        await save_plan(work, before, plan)


def _record_entries(
    changes: Changes,
    table: Table,
    old: FrameworkEdition,
    edition: ImportedEdition,
    is_correction: bool,
) -> None:
    numbers = {_code(row[CODE]): row.number for row in table.rows}
    earlier = {(entry.label, entry.code): entry for entry in old.entries}
    stated = {(entry.label, entry.code): entry for entry in edition.entries}
    for label, code in {**stated, **earlier}:
        before = earlier.get((label, code))
        after = stated.get((label, code))
        doubt = None
        if is_correction and before and after and not keeps_meaning(before.title, after.title):
            doubt = f"{code} gets wholly other words within one edition."
        changes.record(
            *("entries", before, after),
            lambda entry: {"Title": entry.title, "Parent": entry.parent},
            key=f"{edition.id}/{label}/{code}",
            label=f"{edition.name} {code}",
            row=numbers.get(code, 0),
            to_confirm=doubt,
            counted=after is not None,
        )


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
        label = MAPPED[framework].label
        parent = parents.get(key)
        if parent and key in groups:
            row.fault(PARENT, "A group can't be in another group.")
        if parent or key in groups:
            label = GROUPS[framework][2 if parent else 0]
        code = _code(row[CODE])
        above = _code(rows[parent][CODE]) if parent else None
        entries.append(FrameworkEntry(label=label, code=code, title=row[TITLE], parent=above))
    return tuple(entries)


def _code(written: str) -> str:
    return re.sub(r"(?<=\d),(?=\d)", ".", written).rstrip(".")


def _parent(row: Row, rows: dict[str, Row]) -> str | None:
    if row[PARENT] and code_key(row[PARENT]) not in rows:
        row.fault(PARENT, f'No row has the code "{row[PARENT]}".')
    row_code = code_key(row[CODE])
    key = code_key(row[PARENT]) or re.sub(r"\.?\d+$", "", row_code)
    return key if key in rows and key != row_code else None


async def _require_past_entries(
    work: Work, earlier: ImportedEdition | None, edition: ImportedEdition
) -> None:
    """Correcting an edition in place must not take an entry from under an earlier term."""
    codes = earlier.targets.keys() - edition.targets if earlier else ()
    lost = {edition.node(code) for code in codes}
    for offering in (await OFFERINGS.load(work)).values() if lost else ():
        plan = await load_plan(work, offering.course, offering.id)
        if lost & plan.mapped_entries and not plan.is_current:
            detail = (
                f"An earlier term of {plan.course.code} is mapped to an entry that this leaves "
                "out. Import it as an edition with a new name."
            )
            raise Problem(409, "edition-in-use", detail)


def _report_stranded(
    before: Plan, plan: Plan, edition: FrameworkEdition, table: Table, changes: Changes
) -> None:
    rows = {_code(row[CODE]): row for row in table.rows}
    for ilo in plan.ordered_ilos:
        name = f"{plan.course.code} {ilo.code}"
        for waiting in ilo.mappings:
            if waiting.framework != edition.framework or not waiting.is_stranded:
                continue
            changes.count(STRANDED, None, waiting)
            row = rows.get(waiting.code) or Row(table, 0, {})
            what = "has another title here" if row.number else "this edition lacks"
            row.remark(None, f"{name} is mapped to {waiting.code} {waiting.title}, which {what}.")
            was = mapping_of(before.ilos[ilo.id], *waiting.key)
            if was and was.decided:
                old = Stranding(offering=ilo.offering, ilo=ilo.id, ilo_text=ilo.text, mapping=was)
                changes.record(
                    *(STRANDED, old, changed(old, mapping=waiting)),
                    lambda stranding: {"Mapping": stranding.mapping.state},
                    key=f"{ilo.id}/{waiting.code}",
                    label=f"{name} to {waiting.code}",
                    row=row.number,
                    course=plan.course.id,
                    counted=False,
                )


def entry_rows(edition: FrameworkEdition) -> Iterator[Sequence[object]]:
    return ((entry.code, entry.title, entry.parent) for entry in edition.entries)

"""Hands what Ilios exported to the importers of courses, outcomes, ILOs and objective maps."""

import codecs
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.class_sessions import METHODS
from journey_contracts.formatting import counted
from journey_curriculum.frameworks.editions import OUTCOMES
from journey_curriculum.frameworks.store import frameworks_in_force
from journey_curriculum.hierarchy.schemas import UnitKind
from journey_curriculum.hierarchy.store import UNITS
from journey_curriculum.imports import courses, editions, ilos, objectives, session_details
from journey_curriculum.imports.durations import minutes_in
from journey_curriculum.imports.ended_terms import PastTerms
from journey_curriculum.imports.hierarchy import LEVELS
from journey_curriculum.imports.ilios.course_codes import CourseCode, codes_for
from journey_curriculum.imports.ilios.inventory import (
    COURSE_LEVEL,
    PROGRAM_LEVEL,
    SESSION_LEVEL,
    Event,
    Inventory,
    SequenceBlock,
    read_inventory,
)
from journey_curriculum.imports.ilios.reports import read_report
from journey_curriculum.imports.ilios.tables import add_row, remark, table_beside
from journey_curriculum.imports.rows import COURSE, code_key
from journey_curriculum.imports.sessions import ILIOS_ID, SESSION, TEXT
from journey_curriculum.plans.records import Signature, changed, text_key
from journey_curriculum.plans.store import COURSES, ILOS
from journey_curriculum.sessions.instructors import Directory
from journey_curriculum.sessions.schemas import MOST_HOURS
from journey_files.imports.changes import Changes
from journey_files.imports.table_import import UploadedTable, refuse_faults
from journey_files.spreadsheets.date_cells import DateOrder
from journey_files.spreadsheets.tables import Column, Table
from journey_runtime import Work

LARGEST_FILE = 64 * 1024**2
_EDITION = "From Ilios"
_XML_STARTS = b"<", codecs.BOM_UTF16_LE + b"<"
_LONGEST_DAY = 12 * 60


@dataclass
class _InventoryTable(Table):
    """Its rows are added once the courses and ILOs that they name have codes."""

    inventory: Inventory | None = None


def read_export(upload: UploadedTable) -> Table:
    data = upload.data.removeprefix(codecs.BOM_UTF8).lstrip()
    if data.startswith(_XML_STARTS):
        return _InventoryTable(None, {}, [], inventory=read_inventory(data))
    return read_report(upload.data, upload.sheet, upload.date_order)


async def apply_export(
    work: Work,
    table: Table,
    changes: Changes,
    ended: PastTerms,
    order: DateOrder | None,
    verify: bool,
    directory: Directory,
) -> None:
    refuse_faults(table)
    # One for all the parts, or an undo would take the mappings for later work on the ILOs.
    signature = Signature.now(work.actor)
    inventory = table.inventory if isinstance(table, _InventoryTable) else None
    if inventory is None:
        places: dict[str, dict[Column, str]] = {row[COURSE]: {} for row in table.rows}
        codes = await _add_courses(work, table, changes, ended, places)
        for row in table.rows:
            row.cells = {**row.cells, COURSE: codes[row[COURSE]].code}
    else:
        await _prepare_inventory(work, table, changes, ended, inventory, signature)
    numbered_elsewhere = len(changes.listed)
    await objectives.apply_objectives(
        work, table, changes, ended, None, order, verify, directory, signature
    )
    for change in changes.listed if inventory else changes.listed[:numbered_elsewhere]:
        change.shown = changed(change.shown, row=0)


async def _prepare_inventory(
    work: Work,
    table: Table,
    changes: Changes,
    ended: PastTerms,
    inventory: Inventory,
    signature: Signature,
) -> None:
    for message in inventory.remarks:
        remark(table, message)
    blocks = _by_title(inventory.courses, table)
    units = Counter(unit.kind for unit in (await UNITS.load(work)).values())
    places = {title: _place(inventory, block, units) for title, block in blocks.items()}
    codes = await _add_courses(work, table, changes, ended, places)
    by_code = {codes[title].code: block for title, block in blocks.items()}
    outcomes = await _program_outcomes(work, table, changes, inventory)
    aamc = (await frameworks_in_force(work))["aamc"].targets
    stated = table_beside(table)
    for code, block in by_code.items():
        for uri in _course_objectives(inventory, block):
            above = inventory.linked(PROGRAM_LEVEL, uri)
            pcrs = (entry for parent in above for entry in inventory.pcrs_codes(parent))
            text = inventory.objectives[uri].text
            entries = {
                ilos.ENTRIES[OUTCOMES]: "; ".join(filter(None, map(outcomes.get, above))),
                ilos.ENTRIES["aamc"]: "; ".join(dict.fromkeys(filter(aamc.__contains__, pcrs))),
            }
            add_row(stated, f"{code}, {text}", {COURSE: code, ilos.TEXT: text, **entries})
    await ilos.apply_ilos(work, stated, changes, ended, None, signature)
    offerings = {course.code: course.offering for course in (await COURSES.load(work)).values()}
    for code, block in by_code.items():
        await _add_sessions(work, table, inventory, code, offerings[code], block.events)


def _by_title(blocks: Sequence[SequenceBlock], table: Table) -> dict[str, SequenceBlock]:
    seen: Counter[str] = Counter()
    titled = {}
    for block in blocks:
        title = block.title[:200] or "Untitled course"
        seen[code_key(title)] += 1
        if (number := seen[code_key(title)]) > 1:
            remark(table, f'Another course is also called "{title}", so it gets a number.')
            title = f"{title} ({number})"
        titled[title] = block
    return titled


def _place(
    inventory: Inventory, block: SequenceBlock, units: Mapping[UnitKind, int]
) -> dict[Column, str]:
    """A school's only school or program is used, whatever Ilios calls it."""
    names = {
        UnitKind.SCHOOL: "" if units[UnitKind.SCHOOL] == 1 else inventory.school,
        UnitKind.PROGRAM: "" if units[UnitKind.PROGRAM] == 1 else inventory.program,
        UnitKind.YEAR: block.year,
        UnitKind.PHASE: block.above[-1] if block.above[1:] else block.year,
        UnitKind.BLOCK: block.above[0] if block.above else block.title,
    }
    return {LEVELS[kind]: name for kind, name in names.items()}


async def _add_courses(
    work: Work,
    table: Table,
    changes: Changes,
    ended: PastTerms,
    places: Mapping[str, Mapping[Column, str]],
) -> dict[str, CourseCode]:
    """Takes and gives them by title. A course that is already there stays as it is."""
    codes = codes_for(places, (await COURSES.load(work)).values())
    new = table_beside(table)
    for title, (code, is_new) in codes.items():
        if is_new:
            add_row(new, title, {courses.CODE: code, courses.TITLE: title, **places[title]})
        else:
            remark(table, f'"{title}" goes into the course {code}.')
    if new.rows:
        remark(
            table,
            f"Ilios gives no course codes or terms, so {counted(len(new.rows), 'new course')} will "
            "have a code made from the title, and no term. Change them in the course's settings.",
        )
        await courses.apply_courses(work, new, changes, ended, None)
    return codes


async def _program_outcomes(
    work: Work, table: Table, changes: Changes, inventory: Inventory
) -> dict[str, str]:
    """Their codes, by URI. They are added only if the school has none, as they replace its own."""
    uris = inventory.of_level(PROGRAM_LEVEL, list(inventory.objectives))
    texts = {uri: inventory.objectives[uri].text[: editions.TITLE.longest] for uri in uris}
    if texts and not (await frameworks_in_force(work))[OUTCOMES].targets:
        entries = table_beside(table)
        distinct = {text_key(text): text for text in texts.values()}
        for number, text in enumerate(distinct.values(), 1):
            add_row(entries, text, {editions.CODE: f"PO-{number}", editions.TITLE: text})
        await editions.apply_edition(work, entries, changes, OUTCOMES, _EDITION)
    in_force = (await frameworks_in_force(work))[OUTCOMES].targets
    codes = {text_key(entry.title): code for code, entry in in_force.items()}
    found = {uri: codes[text_key(text)] for uri, text in texts.items() if text_key(text) in codes}
    if lacking := len(texts) - len(found):
        remark(
            table,
            f"Your program outcomes lack the words of {counted(lacking, 'program objective')} in "
            "the file. No ILO is mapped to those.",
        )
    return found


def _course_objectives(inventory: Inventory, block: SequenceBlock) -> list[str]:
    of_events = [uri for event in block.events for uri in event.objectives]
    return inventory.of_level(COURSE_LEVEL, [*block.objectives, *of_events])


async def _add_sessions(
    work: Work,
    table: Table,
    inventory: Inventory,
    course: str,
    offering: UUID,
    events: Sequence[Event],
) -> None:
    stored = await ILOS.load(work, offering=offering)
    codes = {text_key(ilo.text): ilo.code for ilo in stored.values()}
    for event in events:
        about = f"{course}, {event.title}"
        cells = {COURSE: course, **_session_cells(event, about, table)}
        stated = inventory.of_level(SESSION_LEVEL, event.objectives)
        for uri in stated:
            above = (inventory.objectives[key].text for key in inventory.linked(COURSE_LEVEL, uri))
            fulfilled = (codes.get(text_key(text[: ilos.TEXT.longest])) for text in above)
            mapped = {objectives.ILOS: "; ".join(filter(None, fulfilled))}
            add_row(table, about, {**cells, TEXT: inventory.objectives[uri].text, **mapped})
        if not stated:
            add_row(table, about, cells)


def _session_cells(event: Event, about: str, table: Table) -> dict[Column, str]:
    minutes = minutes_in(event.duration)
    if minutes is None and event.duration:
        remark(table, f'{about}: "{event.duration}" is not in hours or minutes, so it is left out.')
    elif minutes and minutes > _LONGEST_DAY:
        remark(
            table,
            f"{about}: Ilios gives it {minutes / 60:.0f} hours. If that adds up repeats for "
            'several groups, choose "Count as one offering" there, or correct the hours here.',
        )
    for code in event.methods:
        if code not in METHODS:
            remark(table, f'"{code}" is no standard method, so it is left out.')
    # Ilios writes 0 minutes for a session whose length it does not know.
    hours = (minutes or 0) / 60
    return {
        ILIOS_ID: event.id.removeprefix("E"),
        SESSION: event.title or "Untitled session",
        session_details.HOURS: f"{hours:.3f} h" if 0 < hours <= MOST_HOURS else "",
        session_details.INSTRUCTIONAL: "; ".join(filter(METHODS.__contains__, event.methods)),
        session_details.KEYWORDS: "".join(f"{keyword};" for keyword in event.keywords),
    }

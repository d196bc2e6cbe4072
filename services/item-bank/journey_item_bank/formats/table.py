"""CSV and XLSX: a row for each question."""

import re
from collections.abc import Sequence

from journey_contracts.items import LETTERS, LONGEST_STEM
from journey_files.tables import Column, Layout, Row, Table, read_table
from journey_files.writing import csv_file
from journey_item_bank.formats.entries import Draft, Entry, Images, ItemFile
from journey_item_bank.formats.numbered import keyed

_USUAL_OPTIONS = 5
_LONG = 4000

_ID = Column("id", "item id, question id, item, identifier, qid, code")
_VERSION = Column("version")
_STEM = Column(
    "stem", "question, question text, item text, question stem, prompt, lead-in", LONGEST_STEM, True
)
_VIGNETTE = Column("vignette", "case, scenario", LONGEST_STEM)
_ANSWER = Column(
    "answer", "key, correct, correct answer, answer key, correct option, right answer", _LONG, True
)
_RATIONALE = Column("rationale", "explanation, feedback, general feedback", _LONG)
_CATEGORY = Column("category", "folder, topic")
_TAGS = Column("tags", "keywords", _LONG)
_TYPE = Column("type", "question type, item type")
_OPTIONS = [
    Column(
        letter,
        ",".join(
            f"{word} {mark}"
            for word in ("option", "choice", "answer", "opt", "response")
            for mark in (letter, place)
        ),
        _LONG,
        required=place <= 2,
        literal=True,
    )
    # A heading is matched without a final s, so the letter S can't be one.
    for place, letter in enumerate(LETTERS[: LETTERS.index("S")], 1)
]
_OPTIONS += [Column(f"option {place}", "", _LONG, literal=True) for place in range(19, 27)]
_REASONS = [
    Column(f"reason {place}" if place > 18 else f"reason {letter}", f"feedback {place}", _LONG)
    for place, letter in enumerate(LETTERS, 1)
]
_FURTHER = (_VERSION, _RATIONALE, _CATEGORY, _TAGS)
_OTHER_TYPE = re.compile(
    r"essay|short|fill|blank|match|numeric|multi(?:ple)?[\s_-]?(?:answer|response|select)|^m[ar]$",
    re.IGNORECASE,
)


def _further(heading: str) -> Column | None:
    return _RARE.get(re.sub(r"[\W_]+", "", heading.casefold()))


_RARE = {key: column for column in (*_OPTIONS[5:], *_REASONS) for key in column.keys}
_LAYOUT = Layout(
    (_ID, _STEM, *_OPTIONS[:5], _ANSWER, _VIGNETTE, _TYPE, *_FURTHER), "items, questions", _further
)


def read(data: bytes, file: ItemFile, sheet: str | None = None) -> None:
    table = read_table(data, _LAYOUT, sheet)
    if table.ignored:
        file.remarks.append(f"These columns were not read: {', '.join(table.ignored[:20])}.")
    faults = {fault.row: fault for fault in reversed(table.faults)}
    for row in table.rows:
        place = f"row {row.number}"
        if fault := faults.pop(row.number, None):
            file.skip(row[_ID], place, ": ".join(filter(None, (fault.column, fault.message))))
        elif _OTHER_TYPE.search(row[_TYPE]):
            file.skip_type(row[_ID], place, row[_TYPE])
        else:
            _read_row(row, table, Draft(file, place, row[_ID]))
    for fault in reversed(faults.values()):
        file.skip(None, f"row {fault.row}", ": ".join(filter(None, (fault.column, fault.message))))


def _read_row(row: Row, table: Table, draft: Draft) -> None:
    draft.stem = f"{row[_VIGNETTE]}\n\n{row[_STEM]}"
    draft.version = int(row[_VERSION]) if re.fullmatch(r"\d{1,6}", row[_VERSION]) else None
    draft.rationale, draft.category = row[_RATIONALE], row[_CATEGORY]
    draft.tags = re.split(";" if ";" in row[_TAGS] else ",", row[_TAGS])
    last = max((at for at, column in enumerate(_OPTIONS) if row[column]), default=-1)
    for option, reason in zip(_OPTIONS[: last + 1], _REASONS, strict=False):
        draft.add_option(row[option], reason=row[reason])
    answer = re.sub(r"(?i)^(?:option|choice)\s*(?=\w$)", "", row[_ANSWER])
    # A number is a place only if the headings count the options. Otherwise it may count from 0.
    is_place = table.headings[_OPTIONS[0]].endswith("1") and re.fullmatch(r"[1-9]", answer)
    as_text = [at for at, option in enumerate(draft.options) if option.text == answer]
    if is_place and int(answer) <= last + 1 and as_text in ([], [int(answer) - 1]):
        draft.mark_key(int(answer) - 1)
    elif is_place and as_text and int(answer) <= last + 1:
        draft.key_doubt = f"Its answer “{answer}” may be an option's place or its text."
    else:
        draft.mark_key(*keyed(answer, draft))
    draft.finish()


def write(entries: Sequence[Entry], images: Images) -> bytes:
    width = max([_USUAL_OPTIONS, *(len(entry.item.options) for entry in entries)])
    columns = (_ID, _STEM, *_OPTIONS[:width], _ANSWER, *_FURTHER, *_REASONS[:width])

    def cells(entry: Entry) -> list[object]:
        item, padding = entry.item, [""] * (width - len(entry.item.options))
        return [
            *(entry.label, item.stem, *(option.text for option in item.options), *padding),
            LETTERS[item.options.index(item.keyed[0])],
            *(
                entry.version,
                item.rationale,
                entry.category,
                "".join(f"{it};" for it in entry.tags),
            ),
            *(option.reason for option in item.options),
            *padding,
        ]

    return csv_file([column.heading for column in columns], map(cells, entries))

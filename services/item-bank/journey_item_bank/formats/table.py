"""CSV and workbooks: a row for each question."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from journey_contracts.items import LETTERS
from journey_files.documents.model import Block, Picture, Unread, paragraphs
from journey_files.tables import Column, Row, Table, folded, read_table
from journey_files.writing import csv_file
from journey_item_bank.formats.answers import Reading
from journey_item_bank.formats.entries import MOST_ITEMS, Case, Draft, Entry, Images, ItemFile
from journey_item_bank.formats.keys import Clues, Key, Mark, Marking, settle
from journey_item_bank.formats.marks import MarkedOptions
from journey_item_bank.formats.table_cells import Cells
from journey_item_bank.formats.table_columns import (
    ANSWER,
    CASE,
    CASE_ID,
    CATEGORY,
    ID,
    IMAGE,
    LAYOUT,
    OPTION_ZERO,
    OPTIONS,
    RATIONALE,
    REASON_ZERO,
    REASONS,
    STEM,
    TAGS,
    TYPE,
    USUAL_OPTIONS,
    VERSION,
)

_OTHER_TYPE = re.compile(
    r"essay|short|fill|blank|match|numeric|multi(?:ple)?[\s_-]?(?:answer|response|select)|^m[ar]$",
    re.IGNORECASE,
)
_AS_ABOVE = re.compile(r"""\(?(?:(?:same |see )?(?:as )?above|same(?: case)?|ditto|["〃”])\)?""")
_NO_IMAGE = frozenset({"no", "none", "n", "false", "0"})
# What our export has for an option that is only an image.
_IMAGE_OPTION = "[image]"
_OF_EXPORTS = (ID, VERSION, REASONS[0])
# In fewer questions, the keys may all be one letter by chance.
_FEWEST_FOR_A_COLUMN = 4
_MOST_NAMED = 20


@dataclass
class _Question:
    row: Row
    columns: list[tuple[Column, Column]]
    """Of each option and its reason."""
    options: MarkedOptions | None
    """None where their text is to be taken just as it is."""
    clues: Clues


def read(data: bytes, file: ItemFile, sheet: str | None = None) -> None:
    # A file of questions has its own limit, which is higher than other tables'.
    table = read_table(data, LAYOUT._replace(most_bytes=len(data)), sheet)
    _Reader(table, file).read()


class _Reader:
    def __init__(self, table: Table, file: ItemFile) -> None:
        self._table = table
        self._file = file
        self._is_export = all(table.headings.get(it) == it.heading for it in _OF_EXPORTS)
        self._cells = Cells(table, is_literal=self._is_export)
        self._columns = list(zip(OPTIONS, REASONS, strict=True))
        self._labels: Sequence[str] = LETTERS
        if OPTION_ZERO in table.headings:
            self._columns.insert(0, (OPTION_ZERO, REASON_ZERO))
            self._labels = [str(number) for number in range(len(self._columns))]
        elif table.headings[OPTIONS[0]].endswith("1"):
            self._labels = [str(number) for number in range(1, len(self._columns) + 1)]
        last = max(at for at, (option, _) in enumerate(self._columns) if option in table.headings)
        del self._columns[last + 1 :]

    def read(self) -> None:
        file = self._file
        file.holds_rich_text = self._table.source is not None and not self._is_export
        if ignored := self._table.ignored[:_MOST_NAMED]:
            file.remarks.append(f"These columns were not read: {', '.join(ignored)}.")
        questions = [self._question(row) for row in self._readable_rows()]
        of_columns = _marks_of_columns(questions)
        is_answered = any(question.clues.answers for question in questions)
        clues = [question.clues for question in questions]
        if is_answered:
            clues = [_without_markings(own, of_columns) for own in clues]
        settled = settle(clues, Reading.LETTER if self._is_export else None)
        file.remarks += settled.remarks
        cases = self._cases([question.row for question in questions])
        strays = self._stray_pictures([question.row.number for question in questions])
        for question, key in zip(questions, settled.keys, strict=True):
            row = question.row
            draft = Draft(file, f"row {row.number}", row[ID])
            self._add_stem(draft, row, cases.get(row.number, []))
            self._add_options(draft, question, key, {marking.mark for marking in of_columns})
            if of_columns and not is_answered and key.places:
                draft.remarks.append(
                    "The same option is marked in every row, so that may be only its column's look."
                )
            draft.remarks += strays[row.number]
            draft.version = int(row[VERSION]) if re.fullmatch(r"\d{1,6}", row[VERSION]) else None
            draft.category = row[CATEGORY]
            draft.tags = re.split(";" if ";" in row[TAGS] else ",", row[TAGS])
            draft.finish()

    def _readable_rows(self) -> list[Row]:
        """The others are listed as skipped."""
        faults = {
            fault.row: ": ".join(filter(None, (fault.column, fault.message)))
            for fault in reversed(self._table.faults)
        }
        readable: list[Row] = []
        for row in self._table.rows:
            place = f"row {row.number}"
            if fault := faults.pop(row.number, None):
                self._file.skip(row[ID], place, fault)
            elif self._cells.is_hidden(row):
                self._file.skip(row[ID], place, "Its row is hidden. Show it, or clear the filter.")
            elif not row[STEM] and self._cells.is_unseen(row, STEM):
                self._file.skip(row[ID], place, "Its stem is struck out.")
            elif _OTHER_TYPE.search(row[TYPE]):
                self._file.skip_type(row[ID], place, row[TYPE])
            elif self._is_export and _IMAGE_OPTION in row.cells.values():
                self._file.skip(row[ID], place, "An option is an image, which CSV can't hold.")
            elif len(readable) <= MOST_ITEMS:
                readable.append(row)
        for number, fault in reversed(faults.items()):
            self._file.skip(None, f"row {number}", fault)
        return readable

    def _option(self, row: Row, column: Column) -> list[Block]:
        return [] if self._cells.is_unseen(row, column) else self._cells.blocks(row, column)

    def _question(self, row: Row) -> _Question:
        options = [self._option(row, column) for column, _ in self._columns]
        while options and not options[-1]:
            options.pop()
        columns = self._columns[: len(options)]
        labels = self._labels[: len(options)]
        answer = _text_of(self._cells.text(row, ANSWER))
        if self._is_export and answer:
            return _Question(row, columns, None, Clues([*map(_text_of, options)], [answer], labels))
        marked = MarkedOptions(options)
        texts = marked.texts
        # An answer that was typed or looked up as 0.8 names the option that shows as 80%.
        equal = [text for text, (it, _) in zip(texts, columns, strict=True) if row[it] == answer]
        if len(equal) == 1 and "." in answer and answer not in texts:
            answer = equal[0]
        answers = [answer] if answer else []
        clues = Clues(texts, answers, labels, marked.declared, marked.markings)
        return _Question(row, columns, marked, clues)

    def _add_options(self, draft: Draft, question: _Question, key: Key, looks: set[Mark]) -> None:
        row = question.row
        if question.options is None:
            options = [self._option(row, column) for column, _ in question.columns]
        else:
            options = question.options.cleaned(key.giveaways | looks)
        draft.key_doubt = key.doubt
        draft.remarks += key.remarks
        for place, (column, reason) in enumerate(self._columns):
            if self._cells.is_unseen(row, column):
                left_out = (
                    f"Option {self._labels[place]} is struck out or hidden, and was left out."
                )
                draft.remarks.append(left_out)
                draft.key_doubt = left_out if place in key.places else draft.key_doubt
            elif place < len(options):
                draft.add_option(
                    options[place], place in key.places, self._cells.blocks(row, reason)
                )
        draft.rationale = self._cells.blocks(row, RATIONALE) or "\n\n".join(key.explanations)

    def _add_stem(self, draft: Draft, row: Row, case: Case | list[Block]) -> None:
        cells = self._cells
        stem = cells.text(row, STEM)
        figures = [*cells.objects(row, STEM), *cells.objects(row, IMAGE)]
        if (in_html := cells.text(row, IMAGE)) and "<" in row[IMAGE]:
            stem = [*in_html, *stem]
        elif folded(row[IMAGE] or "none") not in _NO_IMAGE:
            figures = figures or [Picture(row[IMAGE], None)]
        read = {STEM, IMAGE, CASE, RATIONALE, *(it for pair in self._columns for it in pair)}
        for heading, found in cells.beside(row, read):
            # Under another heading it may show the answer.
            is_free = not heading or isinstance(found, Unread)
            figures.append(
                found if is_free else Unread(f"A picture under “{heading}” was left out.")
            )
        for figure in figures:
            if isinstance(figure, Picture):
                draft.images += draft.attach(figure.name, figure.data, figure.alt)
            else:
                draft.remarks.append(figure.reason)
        if row[CASE] and cells.is_unseen(row, CASE):
            draft.remarks.append("Its case is in a hidden column, and was read all the same.")
        draft.case = case if isinstance(case, Case) else None
        draft.stem = stem if isinstance(case, Case) else [*case, *stem]

    def _cases(self, rows: Sequence[Row]) -> dict[int, Case | list[Block]]:
        """By row. Questions share a case if they have its text, or its id, or say "as above"."""
        texts = {row.number: self._cells.blocks(row, CASE) for row in rows}
        by_id = {row[CASE_ID]: texts[row.number] for row in reversed(rows) if texts[row.number]}
        above: list[Block] = []
        for row in rows:
            if _AS_ABOVE.fullmatch(folded(row[CASE])):
                texts[row.number] = above
            elif row[CASE_ID] and not texts[row.number]:
                texts[row.number] = by_id.get(row[CASE_ID], [])
            above = texts[row.number]
        identities = {number: _identity(blocks) for number, blocks in texts.items() if blocks}
        sizes = Counter(identities.values())
        shared: dict[Hashable, Case] = {}
        cases: dict[int, Case | list[Block]] = dict(texts)
        for number, identity in identities.items():
            if sizes[identity] > 1:
                if identity not in shared:
                    shared[identity] = Case(self._file, texts[number])
                cases[number] = shared[identity]
        return cases

    def _stray_pictures(self, numbers: Sequence[int]) -> dict[int, list[str]]:
        """One in a row with no question is named on the questions on both sides of it."""
        remarks: dict[int, list[str]] = defaultdict(list)
        rows = {row.number for row in self._table.rows if row[STEM]}
        for number in sorted(self._cells.rows_with_objects() - rows - {*numbers}):
            remark = (
                f"A picture or drawing in row {number} is beside no question, and was left out."
            )
            after = bisect(numbers, number)
            if len(self._file.remarks) < _MOST_NAMED:
                self._file.remarks.append(remark)
            # Further above the table, it is the school's crest or the like.
            if numbers and number < numbers[0] - 1:
                continue
            for neighbour in numbers[max(0, after - 1) : after + 1]:
                remarks[neighbour].append(remark)
        return remarks


def _text_of(blocks: Sequence[Block]) -> str:
    return " ".join(paragraph.text for paragraph in paragraphs(blocks)).strip()


def _identity(blocks: Sequence[Block]) -> Hashable:
    inlines = (inline for paragraph in paragraphs(blocks) for inline in paragraph.content)
    pictures = tuple(inline.data for inline in inlines if isinstance(inline, Picture))
    return " ".join(_text_of(blocks).split()), pictures


def _marks_of_columns(questions: Sequence[_Question]) -> set[Marking]:
    """A column that is bold or filled from top to bottom marks the same option in every row."""
    counts = Counter(marking for question in questions for marking in question.clues.markings)
    return {
        marking
        for marking, count in counts.items()
        if count == len(questions) >= _FEWEST_FOR_A_COLUMN
        and marking.mark not in (Mark.STAR, Mark.TICK)
    }


def _without_markings(clues: Clues, unwanted: set[Marking]) -> Clues:
    return replace(
        clues, markings=[marking for marking in clues.markings if marking not in unwanted]
    )


def write(entries: Sequence[Entry], images: Images) -> bytes:
    """A shared case heads each of its stems."""
    width = max([USUAL_OPTIONS, *(len(entry.item.options) for entry in entries)])
    further = (VERSION, RATIONALE, CATEGORY, TAGS)
    columns = (ID, STEM, *OPTIONS[:width], ANSWER, *further, *REASONS[:width])

    def cells(entry: Entry) -> list[object]:
        item = entry.item
        padding = [""] * (width - len(item.options))
        lettered = zip(LETTERS, item.options, strict=False)
        return [
            entry.label,
            item.stem,
            *(option.text or _IMAGE_OPTION * bool(option.images) for option in item.options),
            *padding,
            ",".join(letter for letter, option in lettered if option.correct),
            entry.version,
            item.rationale,
            entry.category,
            "".join(f"{tag};" for tag in entry.tags),
            *(option.reason for option in item.options),
            *padding,
        ]

    return csv_file([column.heading for column in columns], map(cells, entries))

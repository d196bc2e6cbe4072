import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile

from journey_contracts.items import LETTERS
from journey_files.documents.model import Block, Picture, Unread, paragraphs
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.tables import Column, Row, Table, read_table
from journey_files.text.characters import fold_heading
from journey_item_bank.formats.blocks import inlines_in
from journey_item_bank.formats.entries import MOST_ITEMS, EntryDraft, ItemFile, SharedText
from journey_item_bank.formats.keys.inference import (
    InferredKey,
    KeyClues,
    Mark,
    Marking,
    infer_keys,
)
from journey_item_bank.formats.keys.marks import MarkedOptions
from journey_item_bank.formats.keys.stated_answers import KeyReading, read_answer
from journey_item_bank.formats.spreadsheets.cells import Cells
from journey_item_bank.formats.spreadsheets.headings import (
    ANSWER,
    CASE,
    CASE_ID,
    CATEGORY,
    DISTRACTORS,
    ID,
    IMAGE,
    IMAGE_OPTION,
    KEY,
    KEY_FIRST,
    LAYOUT,
    LEAD_IN,
    OPTION_ZERO,
    OPTIONS,
    RATIONALE,
    REASON_ZERO,
    REASONS,
    STEM,
    TAGS,
    TYPE,
    VERSION,
)

_OTHER_TYPE = re.compile(
    r"essay|short|fill|blank|match|numeric|multi(?:ple)?[\s_-]?(?:answer|response|select)|^m[ar]$",
    re.IGNORECASE,
)
_AS_ABOVE = re.compile(r"""\(?(?:(?:same |see )?(?:as )?above|same(?: case)?|ditto|["〃”])\)?""")
_NO_IMAGE = frozenset({"no", "none", "n", "false", "0"})
_OF_A_KEY = re.compile(r"\b(?:answer|key|correct(?:ed|ion)?)\b", re.IGNORECASE)
_OF_NO_KEY = re.compile(
    r"%|\b(?:old|previous|original|wrong|students?|percent|count|rate|n|total|most)\b",
    re.IGNORECASE,
)
_OF_A_QUESTION = re.compile(
    r"\b(?:lab(?:oratory)?|data|finding|history|vital|exhibit|table|result|investigation|stem"
    r"|vignette|scenario|option|choice|distractor|instruction)s?\s*(?:\d|[a-h]|values?|signs)?$|^[a-h]$",
    re.IGNORECASE,
)
_OF_THE_OTHERS = re.compile(r"\b(?:above|these|both|neither)\b", re.IGNORECASE)
_OF_EXPORTS = (ID, VERSION, REASONS[0])
# In fewer questions, the keys may all be one letter by chance.
_FEWEST_FOR_A_COLUMN = 4
_MOST_NAMED = 20


@dataclass
class _QuestionRow:
    row: Row
    columns: list[tuple[Column, Column]]
    """Of each option and its reason, the empty ones at the end too."""
    options: MarkedOptions | None
    """None where their text is to be taken just as it is."""
    clues: KeyClues


def read_spreadsheet(data: bytes, file: ItemFile, sheet: str | None = None) -> None:
    # A file of questions has its own limit, which is higher than other tables'.
    try:
        table = read_table(data, LAYOUT._replace(most_bytes=len(data)), sheet)
    except UnreadableTable as fault:
        try:
            table = read_table(data, KEY_FIRST._replace(most_bytes=len(data)), sheet)
        except UnreadableTable:
            raise fault from None
    _SheetReader(table, file).read()


class _SheetReader:
    def __init__(self, table: Table, file: ItemFile) -> None:
        self._table = table
        self._file = file
        self._is_export = all(
            table.headings.get(column) == column.heading for column in _OF_EXPORTS
        )
        self._cells = Cells(table, is_literal=self._is_export)
        self._columns = list(zip(OPTIONS, REASONS, strict=True))
        self._labels: Sequence[str] = LETTERS
        self._is_key_first = KEY in table.headings
        if self._is_key_first:
            self._columns = list(zip((KEY, *DISTRACTORS), REASONS, strict=False))
        elif OPTION_ZERO in table.headings:
            self._columns.insert(0, (OPTION_ZERO, REASON_ZERO))
            self._labels = [str(number) for number in range(len(self._columns))]
        elif table.headings[OPTIONS[0]].endswith("1"):
            self._labels = [str(number) for number in range(1, len(self._columns) + 1)]
        options = [option for option, _ in self._columns]
        count = len(list(takewhile(self._is_option, options)))
        del self._columns[count:]
        for option in options[count:]:
            if option in table.headings:
                table.ignore(option)

    def _is_option(self, column: Column) -> bool:
        """Beyond the answer, "D" may head a statistic."""
        table = self._table
        heading = table.headings.get(column, "")
        if len(heading) != 1 or column.required or ANSWER not in table.places:
            return bool(heading)
        is_apart = table.places[OPTIONS[1]] < table.places[ANSWER] < table.places[column]
        return not is_apart or any(
            fold_heading(row[ANSWER]) == fold_heading(heading) for row in table.rows
        )

    def read(self) -> None:
        file = self._file
        file.holds_rich_text = self._table.source is not None and not self._is_export
        if ignored := self._table.ignored[:_MOST_NAMED]:
            file.remarks.append(f"These columns were not read: {', '.join(ignored)}.")
        if self._is_key_first:
            file.remarks.append("The options were sorted, so that the key is not always first.")
        questions = [self._question(row) for row in self._readable_rows()]
        of_columns = _marks_of_columns(questions)
        is_answered = self._is_key_first or any(question.clues.answers for question in questions)
        clues = [question.clues for question in questions]
        if is_answered:
            for place, marked in enumerate(clues):
                markings = [marking for marking in marked.markings if marking not in of_columns]
                clues[place] = replace(marked, markings=markings)
        settled = infer_keys(clues, KeyReading.LETTER if self._is_export else None)
        file.remarks += settled.remarks
        cases = self._cases([question.row for question in questions])
        strays = self._stray_pictures([question.row.number for question in questions])
        for question, key in zip(questions, settled.keys, strict=True):
            row = question.row
            draft = EntryDraft(file, f"row {row.number}", row[ID])
            self._add_stem(draft, row, cases.get(row.number, []))
            self._add_options(draft, question, key, {marking.mark for marking in of_columns})
            if of_columns and not is_answered and key.places:
                draft.remarks.append(
                    "The same option is marked in every row, so that may be only its column's look."
                )
            draft.remarks += [*strays[row.number], *_unread_parts(row)]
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
            elif len(readable) <= MOST_ITEMS:
                readable.append(row)
        for number, fault in reversed(faults.items()):
            if self._table.rows and number == self._table.header_row:
                self._file.remark(fault)
            else:
                self._file.skip(None, f"row {number}", fault)
        return readable

    def _option(self, row: Row, column: Column) -> list[Block]:
        return [] if self._cells.is_unseen(row, column) else self._cells.blocks(row, column)

    def _question(self, row: Row) -> _QuestionRow:
        columns = self._sorted(row) if self._is_key_first else self._columns
        options = [self._option(row, column) for column, _ in columns]
        while options and not options[-1]:
            options.pop()
        labels = self._labels[: len(options)]
        answer = _text_of(self._cells.text(row, ANSWER))
        if self._is_export and answer:
            clues = KeyClues([*map(_text_of, options)], [answer], labels)
            return _QuestionRow(row, columns, None, clues)
        marked = MarkedOptions(options)
        texts = marked.texts
        if self._is_key_first:
            key = tuple(place for place in range(len(options)) if columns[place][0] is KEY)
            clues = KeyClues(texts, (), labels, key, marked.markings)
            return _QuestionRow(row, columns, marked, clues)
        # An answer that was typed or looked up as 0.8 names the option that shows as 80%.
        values = (row[column] for column, _ in columns)
        equal = [text for text, value in zip(texts, values, strict=False) if value == answer]
        if len(equal) == 1 and "." in answer and answer not in texts:
            answer = equal[0]
        answers = [answer] if answer else []
        # A second column of keys, such as "Answer (revised)", has to agree with the first.
        answers += (
            text
            for heading, text in row.unread()
            if _OF_A_KEY.search(heading)
            and not _OF_NO_KEY.search(heading)
            and read_answer(text, texts, labels).readings
        )
        clues = KeyClues(texts, answers, labels, marked.declared, marked.markings)
        return _QuestionRow(row, columns, marked, clues)

    def _sorted(self, row: Row) -> list[tuple[Column, Column]]:
        """By number or by the alphabet, with "None of the above" last."""

        def order(columns: tuple[Column, Column]) -> tuple[bool, bool, float, str]:
            option = self._option(row, columns[0])
            text = _text_of(option)
            number = re.match(r"-?\d+(?:\.\d+)?", text)
            value = float(number[0]) if number else 0
            return not option, bool(_OF_THE_OTHERS.search(text)), value, text.casefold()

        return sorted(self._columns, key=order)

    def _add_options(
        self, draft: EntryDraft, question: _QuestionRow, key: InferredKey, looks: set[Mark]
    ) -> None:
        row = question.row
        if question.options is None:
            filled = question.columns[: len(question.clues.options)]
            options = [self._option(row, column) for column, _ in filled]
        else:
            options = question.options.cleaned(key.giveaways | looks)
        draft.key_doubt = key.doubt
        draft.remarks += key.remarks
        if self._is_export and IMAGE_OPTION in question.clues.options:
            draft.remarks.append("An option is an image, which CSV can't hold. Check that option.")
        for place, (column, reason) in enumerate(question.columns):
            if self._cells.is_unseen(row, column):
                left_out = (
                    f"Option {self._labels[place]} is struck out or hidden, and was left out."
                )
                draft.remarks.append(left_out)
                draft.key_doubt = left_out if place in key.places else draft.key_doubt
            elif place < len(options):
                explanation = self._cells.blocks(row, reason)
                draft.add_option(options[place], place in key.places, explanation)
        draft.rationale = self._cells.blocks(row, RATIONALE) or "\n\n".join(key.explanations)

    def _add_stem(self, draft: EntryDraft, row: Row, case: SharedText | list[Block]) -> None:
        cells = self._cells
        stem = [*cells.text(row, STEM), *cells.text(row, LEAD_IN)]
        figures = [*cells.objects(row, STEM), *cells.objects(row, IMAGE)]
        if (in_html := cells.text(row, IMAGE)) and "<" in row[IMAGE]:
            stem = [*in_html, *stem]
        elif fold_heading(row[IMAGE] or "none") not in _NO_IMAGE:
            figures = figures or [Picture(row[IMAGE], None)]
        read = {STEM, IMAGE, CASE, RATIONALE, *chain.from_iterable(self._columns)}
        for heading, found in cells.beside(row, read):
            # Under another heading it may show the answer.
            is_free = not heading or isinstance(found, Unread)
            figures.append(
                found if is_free else Unread(f"A picture under “{heading}” was left out.")
            )
        draft.images += [image for figure in figures for image in draft.attach(figure)]
        if row[CASE] and cells.is_unseen(row, CASE):
            draft.remarks.append("Its case is in a hidden column, and was read all the same.")
        draft.case = case if isinstance(case, SharedText) else None
        draft.stem = stem if isinstance(case, SharedText) else [*case, *stem]

    def _cases(self, rows: Sequence[Row]) -> dict[int, SharedText | list[Block]]:
        """By row. Questions share a case if they have its text, or its id, or say "as above"."""
        texts = {row.number: self._cells.blocks(row, CASE) for row in rows}
        by_id = {row[CASE_ID]: texts[row.number] for row in reversed(rows) if texts[row.number]}
        above: list[Block] = []
        for row in rows:
            if _AS_ABOVE.fullmatch(fold_heading(row[CASE])):
                texts[row.number] = above
            elif row[CASE_ID] and not texts[row.number]:
                texts[row.number] = by_id.get(row[CASE_ID], [])
            above = texts[row.number]
        identities = {number: _identity(blocks) for number, blocks in texts.items() if blocks}
        sizes = Counter(identities.values())
        shared: dict[Hashable, SharedText] = {}
        cases: dict[int, SharedText | list[Block]] = dict(texts)
        for number, identity in identities.items():
            if sizes[identity] > 1:
                if identity not in shared:
                    shared[identity] = SharedText(self._file, texts[number])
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


def _unread_parts(row: Row) -> list[str]:
    """A column that is not read may hold a part of the question, as "Labs" does."""
    is_unfinished = (row[LEAD_IN] or row[STEM]).endswith(".")
    return [
        f"“{text[:60]}” under “{heading}” was left out, and may be a part of it."
        for heading, text in row.unread()
        if _OF_A_QUESTION.search(heading) or (is_unfinished and text.endswith(("?", ":")))
    ]


def _text_of(blocks: Sequence[Block]) -> str:
    return " ".join(paragraph.text for paragraph in paragraphs(blocks)).strip()


def _identity(blocks: Sequence[Block]) -> Hashable:
    pictures = tuple(picture.data for picture in inlines_in(blocks, Picture))
    return " ".join(_text_of(blocks).split()), pictures


def _marks_of_columns(questions: Sequence[_QuestionRow]) -> set[Marking]:
    """A column that is bold or filled from top to bottom marks the same option in every row."""
    counts = Counter(marking for question in questions for marking in question.clues.markings)
    return {
        marking
        for marking, count in counts.items()
        if count == len(questions) >= _FEWEST_FOR_A_COLUMN
        and marking.mark not in (Mark.STAR, Mark.TICK)
    }

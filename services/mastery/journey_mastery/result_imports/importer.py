"""Takes a file's answers into the log, in the place of those that it corrects."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from uuid import UUID, uuid4

from journey_contracts.term_records import EndedTerm
from journey_files.imports import table_import
from journey_files.imports.changes import Changes
from journey_files.spreadsheets.tables import Table
from journey_files.text.characters import fold_heading
from journey_mastery.attempts.ended_terms import DatedAnswer, answer_cautions
from journey_mastery.attempts.log import append_revisions
from journey_mastery.attempts.outside_id_store import find_aliases, find_or_add_aliases
from journey_mastery.attempts.outside_ids import Alias, StoredAlias, item_alias, our_id, version_in
from journey_mastery.attempts.revisions import AttemptRevision, digest_of
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import lock_attempts
from journey_mastery.result_files.columns import question_in
from journey_mastery.result_imports import question_matching, store
from journey_mastery.result_imports.change_report import (
    AnswerChange,
    ReportWording,
    record_revisions,
)
from journey_mastery.result_imports.earlier_results import (
    AmbiguousResults,
    Cell,
    EarlierFile,
    FilePlacement,
    ResultSet,
    place_file,
)
from journey_mastery.result_imports.exams_in_file import (
    ExamInFile,
    RowDefaults,
    TimedAnswer,
    days_of,
    exams_in,
)
from journey_mastery.result_imports.file_reader import whole_file
from journey_mastery.result_imports.roster import STUDENT, CourseRoster, of_other_terms
from journey_mastery.result_imports.schemas import EarlierResults, NumberedColumns
from journey_mastery.result_imports.store import ImportedAnswer
from journey_runtime import Problem, Work

_YEAR_OR_DAY = re.compile(r" \(\d{4}(?:-\d\d-\d\d)?\)$")

EarlierAnswers = dict[tuple[UUID | None, UUID | None], dict[Cell, ImportedAnswer]]
"""Earlier answers, by their exam and their file."""


def _name_in(title: str) -> str:
    return _YEAR_OR_DAY.sub("", title)


def _column_key(name: str) -> str:
    return fold_heading(question_in(name).name)


class _Destination(NamedTuple):
    exam: UUID
    file: UUID
    columns: Mapping[str, StoredAlias]
    students: Mapping[Alias, StoredAlias]


@dataclass
class ResultsImport:
    work: Work[Deps]
    table: Table
    changes: Changes
    course: UUID
    roster: CourseRoster
    defaults: RowDefaults
    choice: EarlierResults | None
    held: bool
    numbered_columns: NumberedColumns | None
    ended: Sequence[EndedTerm]

    async def take(self) -> None:
        await lock_attempts(self.work)
        self._bank = await store.bank_ids(self.work, self.course)
        exams = await asyncio.to_thread(exams_in, self.table, self._bank, self.defaults)
        self._students = await self.roster.aliases_of(self.work, self.table.rows, self.changes)
        table_import.refuse_faults(self.table)
        self._taken: set[UUID] = set()
        self._names = {fold_heading(exam.name) for exam in exams}
        self._changed: list[DatedAnswer] = []
        for exam in exams:
            if answers := self._by_cell(exam):
                await self._take_exam(exam.name, answers)
        self.changes.cautions += answer_cautions(self.ended, self._changed, "adds or changes")

    def _by_cell(self, exam: ExamInFile) -> dict[Cell, TimedAnswer]:
        names = {given.item for given in exam.answers}
        columns = {name: _column_key(name) for name in names}
        answers: dict[Cell, TimedAnswer] = {}
        for given in exam.answers:
            student = self._students[given.row[STUDENT]]
            if student.erased_until and given.at <= student.erased_until:
                given.row.remark(STUDENT, "This student has been erased, so the row is left out.")
                continue
            first = answers.setdefault((student.identity, columns[given.item]), given)
            if (first.option, first.score, first.at) != (given.option, given.score, given.at):
                other = first.row.number
                given.row.fault(None, f"Row {other} has another answer by this student to it.")
        table_import.refuse_faults(self.table)
        return answers

    async def _take_exam(self, name: str, answers: dict[Cell, TimedAnswer]) -> None:
        days = days_of([given.at for given in answers.values()], self.defaults.zone)
        grid = {cell: given.option or given.score for cell, given in answers.items()}
        results = ResultSet(name, *days, grid)
        summaries = await store.files_of(self.work, self.course)
        by_file = await self._earlier_answers(results, summaries, answers)
        titles = {summary.exam: summary.title for summary in summaries}
        files = list(self._earlier_files(by_file, summaries))
        try:
            placement = await asyncio.to_thread(place_file, results, files, self.choice)
        except AmbiguousResults as error:
            raise Problem(409, "earlier-results", f"Nothing was imported. {error}") from None
        exam = placement.exam or await self._new_exam(results, placement, titles)
        self._taken.add(exam)
        self.changes.subjects.append(titles[exam])
        columns = await self._match_columns(exam, list(answers.values()))
        table_import.refuse_faults(self.table)

        gone = {(file.exam, file.file) for file in placement.replaced}
        staying_files = [
            by_file[exam, file]
            for other, file in by_file
            if other == exam and (exam, file) not in gone
        ]
        replaced = [by_file[file.exam, file.file] for file in placement.replaced]
        by_row = await find_or_add_aliases(
            self.work, {self._students[given.row[STUDENT]].alias for given in answers.values()}
        )
        file = placement.replaced[0].file if placement.replaced else uuid4()
        destination = _Destination(exam, file, columns, by_row)
        revisions = await asyncio.to_thread(
            self._revisions, answers, staying_files, replaced, destination
        )
        doubts = await of_other_terms(self.work, self.course, {student for student, _ in answers})
        wording = ReportWording(titles[exam], titles, self.defaults.zone)
        await asyncio.to_thread(record_revisions, self.changes, revisions, wording, doubts)
        staying = sum(cell not in answers for of_file in staying_files for cell in of_file)
        self._remark_on(placement, titles[exam], exam, staying)
        self._changed += (
            DatedAnswer(answer.entry.id, self.course, answer.entry.at)
            for _, change in revisions
            for answer in (change.before, change.after)
            if answer
        )
        await append_revisions(self.work, [_logged(change) for _, change in revisions])

    async def _match_columns(
        self, exam: UUID, answers: Sequence[TimedAnswer]
    ) -> dict[str, StoredAlias]:
        """A column such as Q1 that is not linked now stays so, even if the bank gains a Q1."""
        wanted = {
            name: item_alias(f"imports/{self.course}", self.course, name, exam)
            for name in {given.item for given in answers}
        }
        earlier = await find_aliases(self.work, wanted.values())
        new = {name for name in question_matching.numbered(wanted) if wanted[name] not in earlier}
        is_left = self.numbered_columns is NumberedColumns.LEAVE
        unlinked = {wanted[name] for name in new if is_left or not self._bank.get(name)}
        stored = await find_or_add_aliases(self.work, wanted.values(), unlinked)
        columns = {name: stored[alias] for name, alias in wanted.items()}
        targets = {name: alias.target for name, alias in columns.items()}
        numbering = question_matching.ColumnNumbering(self.numbered_columns, new, self._bank)
        await question_matching.check_questions(
            self.work, exam, answers, targets, numbering, self.changes
        )
        return columns

    async def _earlier_answers(
        self,
        results: ResultSet,
        summaries: Sequence[store.FileSummary],
        answers: Mapping[Cell, TimedAnswer],
    ) -> EarlierAnswers:
        """Of the exams that have this one's name, or are about its size and so may be the same."""
        sizes = Counter[UUID]()
        for summary in summaries:
            sizes[summary.exam] += summary.answers
        exams = set()
        for summary in summaries:
            name = fold_heading(_name_in(summary.title))
            is_near = summary.answers <= 2 * len(answers) <= 4 * sizes[summary.exam]
            is_same_name = name == fold_heading(results.name)
            may_be_misnamed = is_near and name not in self._names
            if (is_same_name or may_be_misnamed) and summary.exam not in self._taken:
                exams.add(summary.exam)
        names = {given.item for given in answers.values()}
        by_item = {self._bank.get(name) or our_id(name): _column_key(name) for name in names}
        columns = set(by_item.values()) | {column for _, column in answers}
        by_file: EarlierAnswers = defaultdict(dict)
        keys: dict[str, str] = {}
        for earlier in await store.imported_in(self.work, exams):
            written = earlier.item_as_written
            column = keys.get(written) or keys.setdefault(written, _column_key(written))
            if earlier.item and column not in columns:
                column = by_item.get(earlier.item, column)
            student = earlier.student or self.roster.identity_of(earlier.student_as_written)
            by_file[earlier.entry.exam, earlier.entry.file][student, column] = earlier
        return by_file

    def _earlier_files(
        self, by_file: EarlierAnswers, summaries: Sequence[store.FileSummary]
    ) -> Iterator[EarlierFile]:
        for summary in summaries:
            if of_file := by_file.get((summary.exam, summary.file)):
                grid = {cell: old.entry.option or old.entry.score for cell, old in of_file.items()}
                days = days_of([summary.first_at, summary.last_at], self.defaults.zone)
                results = ResultSet(_name_in(summary.title), *days, grid)
                yield EarlierFile(summary.exam, summary.file, summary.title, results)

    async def _new_exam(
        self, results: ResultSet, placement: FilePlacement, titles: dict[UUID, str]
    ) -> UUID:
        exam = uuid4()
        title = f"{results.name} ({results.first_day.year})"
        if fold_heading(title) in map(fold_heading, titles.values()):
            title = f"{results.name} ({results.first_day})"
        titles[exam] = title
        was = placement.replaced[0].exam if placement.replaced else None
        await store.add_exam(self.work, exam, title, self.course, was)
        return exam

    def _revisions(
        self,
        answers: Mapping[Cell, TimedAnswer],
        staying_files: Sequence[Mapping[Cell, ImportedAnswer]],
        replaced: Sequence[Mapping[Cell, ImportedAnswer]],
        destination: _Destination,
    ) -> list[tuple[Hashable, AnswerChange]]:
        earlier = defaultdict(list)
        for of_file in (*staying_files, *replaced):
            for cell, answer in of_file.items():
                earlier[cell].append(answer)
        revisions: list[tuple[Hashable, AnswerChange]] = []
        old = (entry for of_file in replaced for entry in of_file.items())
        removed = [(cell, answer) for cell, answer in old if cell not in answers]
        rows = {}
        for cell, given in answers.items():
            before = earlier[cell].pop(0) if earlier[cell] else None
            removed += [(cell, double) for double in earlier[cell]]
            after = self._answer(given, before, destination)
            student, _ = cell
            rows[student] = given.row.number
            if self.changes.count("attempts", before and _content(before), _content(after)):
                revisions.append((student, AnswerChange(before, after, given.row.number)))
        for (student, _), before in removed:
            self.changes.count("attempts", before, None)
            revisions.append((student, AnswerChange(before, None, rows.get(student, 0))))
        return revisions

    def _answer(
        self, given: TimedAnswer, before: ImportedAnswer | None, destination: _Destination
    ) -> ImportedAnswer:
        student = self._students[given.row[STUDENT]]
        item = destination.columns[given.item]
        entry = AttemptRevision(
            id=before.entry.id if before else uuid4(),
            revision=before.entry.revision + 1 if before else 1,
            digest=0,
            # Answers of one moment count in the order of this, which must not be left to chance.
            outside_id=f"{student.prefix}/{given.item}"[:255],
            student_alias=destination.students[student.alias].id,
            item_alias=item.id,
            item_version=version_in(given.item),
            exam=destination.exam,
            at=given.at,
            option=given.option,
            score=given.score,
            held=self.held,
            withdrawn=False,
            file=before.entry.file if before else destination.file,
        )
        known = student.identity if isinstance(student.identity, UUID) else None
        entry = entry._replace(digest=digest_of(entry))
        return ImportedAnswer(entry, known, student.alias.name, item.target, given.item)

    def _remark_on(self, placement: FilePlacement, title: str, exam: UUID, staying: int) -> None:
        remark = partial(whole_file(self.table).remark, None)
        for moved in {file.title for file in placement.replaced if file.exam != exam}:
            remark(f'These are the results of "{moved}", so they move to "{title}".')
        if any(file.exam == exam for file in placement.replaced):
            remark(f'This file replaces the earlier results of "{title}".')
        if staying:
            remark(
                f'Earlier answers in "{title}" that this file does not have stay: {staying:,}. '
                "To remove them, say that the file replaces the earlier results.",
            )


def _content(answer: ImportedAnswer) -> tuple[object, ...]:
    entry = answer.entry
    student = answer.student or entry.student_alias
    item = answer.item or entry.item_alias
    return student, item, entry.exam, entry.at, entry.option, entry.score, entry.held


def _logged(change: AnswerChange) -> AttemptRevision:
    if change.after:
        return change.after.entry
    assert change.before is not None
    return change.before.entry.withdrawal()

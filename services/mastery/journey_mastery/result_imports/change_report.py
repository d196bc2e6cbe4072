"""What an import does to one student's answers, as people see it and as an undo needs it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field

from journey_contracts.base import Model
from journey_files.imports.changes import Changes
from journey_mastery.result_imports.store import ImportedAnswer

RESULTS = "results"
_REMOVED = "The corrected file does not have this student."


class AnswerChange(NamedTuple):
    before: ImportedAnswer | None
    after: ImportedAnswer | None
    row: int


class StudentAnswers(Model):
    digests: dict[UUID, int]
    """By attempt. The log has the revisions themselves."""
    cells: dict[str, object] = Field(default_factory=dict, exclude=True)


class ReportWording(NamedTuple):
    title: str
    titles: Mapping[UUID, str]
    """Of the exams, by id."""
    zone: ZoneInfo


def record_revisions(
    changes: Changes,
    revisions: Iterable[tuple[Hashable, AnswerChange]],
    wording: ReportWording,
    doubts: Mapping[Hashable, str],
) -> None:
    """One change for each student. `doubts` are why some need a confirmation."""
    by_student = defaultdict(list)
    for student, change in revisions:
        by_student[student].append(change)
    for student, of_student in by_student.items():
        before = [change.before for change in of_student if change.before]
        after = [change.after for change in of_student if change.after]
        is_whole_row = not (before and after)
        aliases = {answer.entry.student_alias for answer in (*before, *after)}
        known = student if isinstance(student, UUID) else None
        changes.record(
            RESULTS,
            _answers(before, wording, is_whole_row=is_whole_row),
            _answers(after, wording, is_whole_row=is_whole_row),
            lambda answers: answers.cells,
            key=min(answer.entry.id for answer in before) if before else "",
            label=wording.title if known else f"{wording.title}: the unknown id {student}",
            row=min((change.row for change in of_student if change.row), default=0),
            students=aliases,
            matched_to=known,
            remark=None if any(change.row for change in of_student) else _REMOVED,
            to_confirm=None if before else doubts.get(student),
            counted=False,
        )


def _answers(
    answers: Sequence[ImportedAnswer], wording: ReportWording, *, is_whole_row: bool
) -> StudentAnswers | None:
    """A whole row that comes or goes is shown on one line."""
    if not answers:
        return None
    given = {answer.item_as_written: _given(answer) for answer in answers}
    entries = [answer.entry for answer in answers]
    first = min(entry.at for entry in entries).astimezone(wording.zone)
    cells: dict[str, object] = {
        "Exam": {wording.titles[entry.exam] for entry in entries if entry.exam},
        "Time": f"{first:%Y-%m-%d %H:%M}".removesuffix(" 00:00"),
        "Kept out of mastery": "yes" if any(entry.held for entry in entries) else None,
    }
    if is_whole_row:
        cells["Answers"] = [f"{name}: {answer}" for name, answer in given.items()]
    else:
        cells |= {f"Answer to {name}": answer for name, answer in given.items()}
    return StudentAnswers(digests={entry.id: entry.digest for entry in entries}, cells=cells)


def _given(answer: ImportedAnswer) -> str:
    entry = answer.entry
    if entry.score is None:
        return entry.option or ""
    mark = {0.0: "wrong", 1.0: "right"}.get(entry.score, f"{entry.score:.0%}")
    return f"{entry.option} ({mark})" if entry.option else mark

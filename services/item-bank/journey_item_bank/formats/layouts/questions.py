"""Finds where each question begins, around its list of options."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from journey_files.documents.model import Paragraph
from journey_item_bank.formats.layouts import wording
from journey_item_bank.formats.layouts.labels import Label, Shape
from journey_item_bank.formats.layouts.lines import Line, trimmed
from journey_item_bank.formats.layouts.options import OptionList, option_lists
from journey_item_bank.formats.layouts.references import announcement
from journey_item_bank.formats.layouts.roles import Role
from journey_item_bank.formats.marks import MarkedOptions

_ONLY_LETTERS = re.compile(r"(?i)(?:\W*\b(?:[a-z]|and|or|only|both|neither|nor)\b)+\W*")


@dataclass
class Choice:
    label: Label
    lines: list[Line]
    reason: list[Line] = field(default_factory=list)


@dataclass(eq=False)
class Question:
    start: int
    """The index of its first line."""
    label: Label | None
    stem: list[Line]
    options: list[Choice] = field(default_factory=list)
    after: list[Line] = field(default_factory=list)
    """What stands between its last option and the next question, until that is sorted out."""
    before: list[Line] = field(default_factory=list)
    """What stands above it, and is no part of the question before."""
    rationale: list[Line] = field(default_factory=list)
    answers: list[Paragraph] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    case: list[Line] | None = None
    """The questions that share a case have the same list."""
    remarks: list[str] = field(default_factory=list)
    key_doubt: str | None = None
    is_tangled: bool = False

    @property
    def number(self) -> int | None:
        return self.label.number if self.label else None

    @property
    def stem_text(self) -> str:
        return " ".join(line.text for line in self.stem)

    @property
    def is_exported(self) -> bool:
        return bool(self.stem and self.stem[0].role is Role.QUESTION)


def find_questions(lines: Sequence[Line]) -> tuple[list[Question], list[Line]]:
    """The questions, and the lines above the first."""
    lists = _real_lists(lines, option_lists(lines))
    ends = [0, *(options.indexes[-1] + 1 for options in lists)]
    starts = [*(options.indexes[0] for options in lists), len(lines)]
    gaps = [range(end, start) for end, start in zip(ends, starts, strict=True)]
    numbered = [[index for index in gap if lines[index].number is not None] for gap in gaps]
    questions: list[Question] = []
    last: Label | None = None
    for place, gap in enumerate(gaps):
        options = lists[place] if place < len(lists) else None
        ahead = [lines[index] for index in numbered[place + 1]] if options else []
        opener = _opener(lines, numbered[place], last, ahead) if options else None
        earlier = [index for index in numbered[place] if opener is None or index < opener]
        start = _unnumbered_start(lines, gap) if options and opener is None else opener
        for index in _without_options(lines, earlier, last, opener, bool(options)):
            if start is None or index < start:
                questions.append(Question(index, lines[index].label, []))
        if options and start is not None:
            label = None if opener is None else lines[opener].label
            questions.append(_with_options(lines, start, label, options))
        last = next((question.label for question in questions[:-3:-1] if question.label), last)
    ends_of_options = {options.indexes[0]: options.indexes[-1] + 1 for options in lists}
    for question, end in zip(
        questions, [*(later.start for later in questions[1:]), len(lines)], strict=False
    ):
        _fill(question, lines, end, ends_of_options)
    return questions, list(lines[: questions[0].start if questions else len(lines)])


def _with_options(
    lines: Sequence[Line], start: int, label: Label | None, options: OptionList
) -> Question:
    question = Question(start, label, list(lines[start : options.indexes[0]]))
    question.is_tangled = options.is_tangled
    for index, end in pairwise([*options.indexes, options.indexes[-1] + 1]):
        line = lines[index]
        assert line.label
        question.options.append(Choice(line.label, [line, *lines[index + 1 : end]]))
    return question


def _fill(question: Question, lines: Sequence[Line], end: int, ends: dict[int, int]) -> None:
    if question.options:
        question.after = list(lines[ends[question.start + len(question.stem)] : end])
    else:
        own = lines[question.start : end]
        size = next(
            (at for at, line in enumerate(own) if at and (line.is_blank or _ends_stem(line))),
            len(own),
        )
        question.stem, question.after = list(own[:size]), list(own[size:])
    if question.label:
        question.stem[0] = question.stem[0].holding(question.stem[0].body)


def _ends_stem(line: Line) -> bool:
    is_field = line.opens_with(wording.FIELD)
    return bool(line.is_answer or is_field or line.is_section_heading or announcement(line))


def _real_lists(lines: Sequence[Line], lists: Sequence[OptionList]) -> list[OptionList]:
    """Lettered lines are also statements in a stem, rows of data, and remarks on each option."""
    usual = Counter(options.shape for options in lists)
    is_exported = any(line.role is Role.OPTION for line in lines)
    real: list[OptionList] = []
    end = 0
    is_last_numbered = False
    for place, options in enumerate(lists):
        gap = lines[end : options.indexes[0]]
        stop = lists[place + 1].indexes[0] if place + 1 < len(lists) else len(lines)
        below = lines[options.indexes[-1] + 1 : stop]
        is_own = is_exported and lines[options.indexes[0]].role is Role.OPTION
        if is_own or any(line.number is not None for line in gap):
            real.append(options)
            is_last_numbered = True
        elif real and _are_statements(lines, real[-1], options, gap, usual):
            real[-1] = options
        elif _is_question(lines, options, gap, below, is_last_numbered or not real):
            real.append(options)
        elif real and not trimmed(gap) and options.shape == real[-1].shape:
            real[-1].indexes += options.indexes
            real[-1].is_tangled = True
        end = options.indexes[-1] + 1
    return real


def _are_statements(
    lines: Sequence[Line],
    earlier: OptionList,
    later: OptionList,
    gap: Sequence[Line],
    usual: Counter[Shape],
) -> bool:
    if any(_ends_stem(line) or line.opens_with(wording.RATIONALE) for line in gap):
        return False
    first, second = lines[earlier.indexes[0]], lines[later.indexes[0]]
    if first.is_wrapped and not second.is_wrapped and not trimmed(gap)[-1:]:
        return True
    if first.origin and first.origin is not second.origin and not second.origin:
        return True
    texts = [lines[index].body.text for index in later.indexes]
    if 2 * sum(bool(_ONLY_LETTERS.fullmatch(text[:80])) for text in texts) > len(texts):
        return not _is_keyed(lines, earlier)
    if second.origin and not first.origin and trimmed(gap)[1:]:
        return False
    is_other = earlier.shape != later.shape and usual[later.shape] >= usual[earlier.shape]
    return is_other and not _is_keyed(lines, earlier) and not _are_verdicts(lines, later)


def _is_keyed(lines: Sequence[Line], options: OptionList) -> bool:
    own = [lines[index] for index in options.indexes]
    marked = MarkedOptions([[line.body] for line in own])
    is_starred = any(line.label and line.label.is_starred for line in own)
    return is_starred or bool(marked.declared) or any(mark.is_whole for mark in marked.markings)


def _are_verdicts(lines: Sequence[Line], options: OptionList) -> bool:
    return all(wording.VERDICT.match(lines[index].body.text) for index in options.indexes)


def _is_question(
    lines: Sequence[Line],
    options: OptionList,
    gap: Sequence[Line],
    below: Sequence[Line],
    needs_proof: bool,
) -> bool:
    """Whether options with no number above them are a question's all the same."""
    above = trimmed(gap)
    if not above or above[-1].is_answer or above[-1].opens_with(wording.RATIONALE):
        return False
    numbers = [line for line in below if line.number is not None]
    first_below = next((line for line in below if line.is_answer or line.number is not None), None)
    is_explained = any(line.is_answer or line.opens_with(wording.RATIONALE) for line in above)
    if above[-1].text.rstrip().endswith("?") or (first_below and first_below.is_answer):
        return True
    if _are_verdicts(lines, options) or (is_explained and numbers[:1] == numbers[-1:] != []):
        return False
    if is_explained and needs_proof and not numbers:
        return False
    return len(numbers) != 1 or _is_keyed(lines, options)


def _opener(
    lines: Sequence[Line], numbered: Sequence[int], last: Label | None, ahead: Sequence[Line]
) -> int | None:
    """Which numbered line begins the question. Instructions and statements have numbers too."""
    if exported := [index for index in numbered if lines[index].role]:
        return exported[-1]
    values = [lines[index].number or 0 for index in numbered]
    later = [line.number or 0 for line in ahead]
    heads = {value for before, value in pairwise([-1, *later]) if value != before + 1}
    is_list_from = _lists_from(values)
    expected = last.number + 1 if last else 1
    reached = {expected}
    scores = []
    for place, index in enumerate(numbered):
        label = lines[index].label
        value = values[place]
        has_statements = place + 1 < len(values) and is_list_from[place + 1]
        score = (
            2 * (value in reached)
            + 2 * (value + 1 in heads)
            + 3 * is_list_from[place + 1]
            + 2 * bool(last and label and label.shape == last.shape)
            + (value == 1 and value not in reached)
        )
        if value in reached:
            reached.add(value + 1)
        scores.append((score, has_statements, index))
    if not scores:
        return None
    opener = max(scores)[-1]
    is_supported = values[numbered.index(opener)] + 1 in heads or (last and values[-1] == expected)
    if is_list_from[0] and not is_supported and _is_introduced(lines, numbered[0]):
        return None
    return opener


def _lists_from(values: Sequence[int]) -> list[bool]:
    """For each place, whether the numbers from there on are only lists that count from 1."""
    is_list_from = [False] * len(values) + [True]
    end = len(values)
    for place in range(len(values) - 1, -1, -1):
        if place + 1 < len(values) and values[place + 1] != values[place] + 1:
            end = place + 1
        is_list_from[place] = values[place] == 1 and end - place > 1 and is_list_from[end]
    return is_list_from


def _is_introduced(lines: Sequence[Line], index: int) -> bool:
    above = trimmed(lines[max(0, index - 2) : index])
    return bool(above) and above[-1].text.rstrip().endswith((":", "?"))


def _without_options(
    lines: Sequence[Line],
    numbered: Sequence[int],
    last: Label | None,
    opener: int | None,
    has_options_below: bool,
) -> list[int]:
    """The numbered lines that are questions of another kind, such as essays."""
    limit = None if opener is None else lines[opener].number
    expected = last.number + 1 if last else None
    found: list[int] = []
    inner = 0
    for place, index in enumerate(numbered):
        value = lines[index].number or 0
        end = numbered[place + 1] if place + 1 < len(numbered) else opener or len(lines)
        is_answered = any(line.is_answer for line in lines[index:end]) and value != inner + 1
        if lines[index].role or is_answered:
            pass
        elif value == inner + 1 and last:
            inner = value
            continue
        elif expected not in (None, value) or value == limit:
            continue
        found.append(index)
        expected = value + 1
        inner = 0
    is_preamble = not last and has_options_below and expected != limit
    return [] if is_preamble and not any(lines[index].role for index in found) else found


def _unnumbered_start(lines: Sequence[Line], gap: range) -> int:
    """It begins after the last answer and explanation, and after any title."""
    filled = [index for index in gap if not lines[index].is_blank]
    closing = [
        index
        for index in filled[:-1]
        if gap.start
        and (
            lines[index].is_answer
            or any(
                map(lines[index].opens_with, (wording.RATIONALE, wording.FEEDBACK, wording.NOTE))
            )
        )
    ]
    start = closing[-1] + 1 if closing else gap.start
    if not filled:
        return gap.stop
    blank = next((index for index in range(start, filled[-1]) if lines[index].is_blank), None)
    is_explained = closing and not lines[closing[-1]].is_answer
    if gap.start and blank is not None and (is_explained or not _asks(lines[start:blank])):
        start = blank
    elif is_explained:
        start = filled[-1]
    for index in range(start, filled[-1]):
        line = lines[index]
        if announcement(line):
            blanks = [at for at in range(index, filled[-1]) if lines[at].is_blank]
            return blanks[-1] + 1 if blanks else filled[-1]
        is_title = not gap.start and _is_title(line, lines[index + 1])
        is_apart = line.opens_with(wording.FIELD) or wording.INSTRUCTION.search(line.text)
        if not (line.is_blank or line.looks_like_heading or is_title or is_apart):
            return index
    return filled[-1]


def _asks(lines: Sequence[Line]) -> bool:
    """Whether lines directly below an answer are the start of the next stem."""
    return any(
        line.text.rstrip().endswith(("?", ":")) or wording.PATIENT.match(line.text)
        for line in lines
    )


def _is_title(line: Line, following: Line) -> bool:
    words = line.text.split()
    is_short = 0 < len(words) <= 8 and not words[-1].endswith((".", "?", ":", ","))
    return bool(line.opens_with(wording.NOTE)) or (is_short and not following.is_wrapped)

"""Finds where each question begins, around its list of options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from journey_files.documents.model import Paragraph
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.labels import LineLabel
from journey_item_bank.formats.lines.line import PaperLine, trimmed
from journey_item_bank.formats.lines.references import case_notice, ends_stem
from journey_item_bank.formats.numbered.option_lists import OptionList, option_lists
from journey_item_bank.formats.word.styles import WordStyle


@dataclass
class OptionLines:
    label: LineLabel
    lines: list[PaperLine]
    reason: list[PaperLine] = field(default_factory=list)
    tabs: int = 0
    """How many stand between a typed letter and the text."""


@dataclass(eq=False)
class FoundQuestion:
    start: int
    """The index of its first line."""
    label: LineLabel | None
    stem: list[PaperLine]
    options: list[OptionLines] = field(default_factory=list)
    after: list[PaperLine] = field(default_factory=list)
    """What stands between its last option and the next question, until that is sorted out."""
    before: list[PaperLine] = field(default_factory=list)
    """What stands above it, and is no part of the question before."""
    rationale: list[PaperLine] = field(default_factory=list)
    unlabelled: list[PaperLine] = field(default_factory=list)
    """The lines that are in its rationale only because they stand below its answer."""
    answers: list[Paragraph] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    case: list[PaperLine] | None = None
    """The questions that share a case have the same list."""
    remarks: list[str] = field(default_factory=list)
    key_doubt: str | None = None
    correction: str | None = None
    """Words elsewhere in the file that change its key."""
    is_tangled: bool = False
    is_shared: bool = False
    """It is only a list of options, for the questions below it."""

    @property
    def number(self) -> int | None:
        return self.label.number if self.label else None

    @property
    def is_starred(self) -> bool:
        return any(choice.label.is_starred for choice in self.options)

    @property
    def stem_text(self) -> str:
        return " ".join(line.text for line in self.stem)

    @property
    def is_exported(self) -> bool:
        return bool(self.stem and self.stem[0].role is WordStyle.QUESTION)


def find_questions(lines: Sequence[PaperLine]) -> tuple[list[FoundQuestion], list[PaperLine]]:
    """The questions, and the lines above the first."""
    lists = option_lists(lines)
    ends = [0, *(options.indexes[-1] + 1 for options in lists)]
    starts = [*(options.indexes[0] for options in lists), len(lines)]
    gaps = [range(end, start) for end, start in zip(ends, starts, strict=True)]
    numbered = [[index for index in gap if lines[index].number is not None] for gap in gaps]
    questions: list[FoundQuestion] = []
    last: LineLabel | None = None
    for gap, numbers, ahead, options in zip(
        gaps, numbered, [*numbered[1:], []], [*lists, None], strict=True
    ):
        opener = _opener(lines, numbers, last, ahead) if options and not options.is_shared else None
        if options is None or opener is not None:
            start = gap.stop if opener is None else opener
        elif options.is_shared and numbers:
            start = _unnumbered_start(lines, range(numbers[-1] + 1, gap.stop))
        else:
            start = _unnumbered_start(lines, gap)
        is_preamble = not questions and options is not None
        earlier = [index for index in numbers if index < start]
        for index in _without_options(lines, earlier, start, last, is_preamble):
            last = lines[index].label
            questions.append(FoundQuestion(index, last, []))
        if options:
            label = None if opener is None else lines[opener].label
            last = label or last
            questions.append(_with_options(lines, start, label, options))
    ends = [*(question.start for question in questions), len(lines)]
    for question, end in zip(questions, ends[1:], strict=True):
        _fill(question, lines[question.start : end])
    return questions, list(lines[: ends[0]])


def _with_options(
    lines: Sequence[PaperLine], start: int, label: LineLabel | None, options: OptionList
) -> FoundQuestion:
    stem = list(lines[start : options.indexes[0]])
    question = FoundQuestion(
        start, label, stem, is_tangled=options.is_tangled, is_shared=options.is_shared
    )
    for index, end in pairwise([*options.indexes, options.indexes[-1] + 1]):
        letter = lines[index].label
        assert letter
        question.options.append(OptionLines(letter, list(lines[index:end])))
    return question


def _fill(question: FoundQuestion, lines: Sequence[PaperLine]) -> None:
    if not question.options:
        ends = (at for at, line in enumerate(lines) if at and (line.is_blank or ends_stem(line)))
        question.stem = list(lines[: next(ends, len(lines))])
    size = len(question.stem) + sum(len(choice.lines) for choice in question.options)
    question.after = list(lines[size:])
    if question.label:
        question.stem[0] = question.stem[0].holding(question.stem[0].body)


def _opener(
    lines: Sequence[PaperLine],
    numbered: Sequence[int],
    last: LineLabel | None,
    ahead: Sequence[int],
) -> int | None:
    """Which numbered line begins the question. Instructions and statements have numbers too.

    The best is the one that is due, that the next question follows, and that has no stray numbers
    between it and its options.
    """
    if exported := [index for index in numbered if lines[index].role]:
        return exported[-1]
    values = [lines[index].number or 0 for index in numbered]
    later = [lines[index].number or 0 for index in ahead]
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


def _is_introduced(lines: Sequence[PaperLine], index: int) -> bool:
    above = trimmed(lines[max(0, index - 2) : index])
    return bool(above) and above[-1].ends_with(":", "?")


def _without_options(
    lines: Sequence[PaperLine],
    numbered: Sequence[int],
    end: int,
    last: LineLabel | None,
    is_preamble: bool,
) -> list[int]:
    """The numbered lines that are questions too, such as essays. The next one begins at `end`."""
    following = lines[end].number if end < len(lines) else None
    due = last.number + 1 if last else None
    found: list[int] = []
    inner = 0
    for index, stop in pairwise([*numbered, end]):
        value = lines[index].number or 0
        is_answered = any(line.is_answer for line in lines[index:stop])
        is_inner = last is not None and value == inner + 1 and not _begins_section(lines, index)
        is_due = (due in (None, value) and value != following) or _begins_section(lines, index)
        if is_inner and not lines[index].role:
            inner = value
        elif is_due or is_answered or lines[index].role:
            found.append(index)
            due = value + 1
            inner = 0
    is_instructions = is_preamble and due != following
    return [index for index in found if lines[index].role or not is_instructions]


def _begins_section(lines: Sequence[PaperLine], index: int) -> bool:
    above = [line for line in lines[max(0, index - 4) : index] if not line.is_blank]
    return lines[index].number == 1 and any(
        line.is_section_heading or (line.looks_like_heading and line.text.isupper())
        for line in above
        if not line.label and not line.is_answer
    )


def _unnumbered_start(lines: Sequence[PaperLine], gap: range) -> int:
    """It begins after the last answer and explanation, and after any title."""
    filled = [index for index in gap if not lines[index].is_blank]
    closing = [index for index in filled[:-1] if gap.start and lines[index].closes_question]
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
        if case_notice(line) and not line.ends_with("?"):
            blanks = [at for at in range(index, filled[-1]) if lines[at].is_blank]
            return blanks[-1] + 1 if blanks else filled[-1]
        is_title = not gap.start and _is_title(line, lines[index + 1])
        is_apart = line.opens_with(wording.FIELD) or wording.INSTRUCTION.search(line.text)
        if not (line.is_blank or line.looks_like_heading or is_title or is_apart):
            return index
    return filled[-1]


def _asks(lines: Sequence[PaperLine]) -> bool:
    """Whether lines directly below an answer are the start of the next stem."""
    return any(line.ends_with("?", ":") or wording.PATIENT.match(line.text) for line in lines)


def _is_title(line: PaperLine, following: PaperLine) -> bool:
    words = line.text.split()
    is_short = 0 < len(words) <= 8 and not words[-1].endswith((".", "?", ":", ","))
    return bool(line.opens_with(wording.NOTE)) or (is_short and not following.is_wrapped)

"""Sorts the lines in and below a question into its stem, options, answers and explanations."""

import re
from collections.abc import Sequence
from dataclasses import replace

from journey_files.documents.model import Paragraph, Text, Unread
from journey_item_bank.formats.blocks import inlines_in, typed, without
from journey_item_bank.formats.keys.giveaways import check_options
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.line import PaperLine, trimmed
from journey_item_bank.formats.lines.references import LOOKS_BACK, WANTS_FIGURE, case_notice
from journey_item_bank.formats.numbered import option_reasons
from journey_item_bank.formats.numbered.boundaries import FoundQuestion, OptionLines
from journey_item_bank.formats.word.styles import WordStyle

_FULL_LINE = 55
_NOT_OF_A_STEM = (wording.OPTIONS_BELOW, wording.NOTE_IN_STEM)
_ONE_LETTER = re.compile(r"\s*\(?[^\W\d_]\W*")


class PartSorter:
    def __init__(self, lines: Sequence[PaperLine]) -> None:
        self.left_out: list[PaperLine] = []
        self.has_points = False
        # In text2qti's files, a dash below a stem begins feedback. In others it is a bullet.
        self._is_text2qti = any(re.match(r"\.\.\.\s|Quiz title:", line.text) for line in lines)

    def sort(self, question: FoundQuestion, following: FoundQuestion | None) -> list[PaperLine]:
        """Returns the lines below it that are not its own."""
        self._sort_stem(question)
        for choice in question.options:
            first, *others = choice.lines
            text, *verdict = option_reasons.verdict_apart(first)
            choice.tabs = first.text.removesuffix(typed(first.body)).count("\t")
            choice.lines = [first.holding(text)]
            choice.reason += map(first.holding, verdict)
            self._sort_option(choice, others)
        rest = self._sort_below(question, following)
        option_reasons.share_out_reasons(question)
        if not question.is_exported:
            check_options(question)
            option_reasons.key_by_verdicts(question)
        return rest

    def _sort_stem(self, question: FoundQuestion) -> None:
        stem: list[PaperLine] = []
        part = stem
        if question.label and question.label.answer:
            question.answers.append(Paragraph([Text(question.label.answer)]))
        for line in question.stem:
            opening = line.opens_with(wording.EARLY_RATIONALE) if stem else None
            if stem and self._is_text2qti:
                opening = opening or line.opens_with(wording.QUIZ_FEEDBACK)
            stated = line.opens_with(wording.ANSWER) if stem else None
            points = None if line.role else wording.POINTS.search(line.text)
            if line.role in (WordStyle.RATIONALE, WordStyle.REASON, WordStyle.CASE):
                part = question.rationale
            if opening:
                part = question.rationale
                part.append(line.after(opening))
            elif stated and _ONE_LETTER.fullmatch(line.text, stated.end()):
                question.answers.append(line.after(stated).body)
            elif stem and any(map(line.opens_with, _NOT_OF_A_STEM)):
                self.left_out.append(line)
            elif points and isinstance(line.block, Paragraph):
                self.has_points = True
                part.append(line.holding(without(line.block, *points.span())))
            else:
                part.append(line)
        question.stem = stem

    def _sort_option(self, choice: OptionLines, lines: Sequence[PaperLine]) -> None:
        part = choice.lines
        for line in lines:
            opening = line.opens_with(wording.FEEDBACK) or line.opens_with(wording.RATIONALE)
            if opening or line.opens_with(wording.VERDICT):
                part = choice.reason
            part.append(line.after(opening) if opening else line)

    def _sort_below(
        self, question: FoundQuestion, following: FoundQuestion | None
    ) -> list[PaperLine]:
        lines = question.after
        answered = next((at for at, line in enumerate(lines) if line.is_answer), 0)
        ends = (at for at in range(answered, len(lines)) if _begins_next(lines[at]))
        end = next(ends, len(lines))
        belonging = [at for at in range(end) if _is_own(lines[at], question)]
        first = belonging[0] if belonging else end
        size = _continuation(question, lines[:first])
        if question.options:
            self._sort_option(question.options[-1], lines[:size])
        if not belonging:
            return lines[size:]
        for line in trimmed(lines[size:first]):
            _place_stray(question, line)
        end = belonging[-1] + 1 + _explanation_size(lines[belonging[-1] + 1 : end], following)
        question.unlabelled = trimmed(lines[belonging[-1] + 1 : end])
        self._sort_closing(question, lines[first:end])
        return lines[end:]

    def _sort_closing(self, question: FoundQuestion, lines: Sequence[PaperLine]) -> None:
        others = question.options[:-1]
        is_per_option = 2 * sum(bool(choice.reason) for choice in others) > len(others)
        last = question.options[-1] if question.options else None
        part = question.rationale
        is_awaiting_answer = False
        for line in lines:
            stated = _stated_answer(line, question)
            feedback = line.opens_with(wording.FEEDBACK)
            opening = feedback or line.opens_with(wording.RATIONALE)
            is_of_option = feedback or (is_per_option and "~" not in line.text[:2])
            if line.opens_with(wording.NOTE) or _is_examview_note(line, self.left_out):
                is_explaining = part is question.rationale and trimmed(part)
                part = part if is_explaining and line.text[:3].istitle() else self.left_out
                part.append(line)
            elif stated or (is_awaiting_answer and _ONE_LETTER.fullmatch(line.text)):
                answer = line.after(stated).body if stated else line.block
                assert isinstance(answer, Paragraph)
                is_awaiting_answer = not answer.text.strip()
                _take_answer(question, answer, is_bracketed=line.text.lstrip()[:1] in "([")
                part = question.rationale
            elif opening or line is lines[0]:
                is_reason = line is lines[0] and is_of_option
                part = last.reason if last and is_reason else question.rationale
                part.append(line.after(opening) if opening else line)
            else:
                part.append(replace(line, is_wrapped=line.is_wrapped and bool(part)))


def _stated_answer(line: PaperLine, question: FoundQuestion) -> re.Match[str] | None:
    """Below the answer, "Answer C: it is osmotic" is about option C."""
    stated = line.opens_with(wording.ANSWER)
    is_remark = stated and stated[0].strip().isalpha() and len(line.text.split()) > 2
    return None if is_remark and question.answers else stated


def _is_examview_note(line: PaperLine, left_out: Sequence[PaperLine]) -> bool:
    """There, "KEY:" gives keywords."""
    return (
        line.text.startswith("KEY:")
        and len(line.text.split(":")[1].strip()) > 1
        and any(earlier.text[:3].isupper() for earlier in left_out[-1:])
    )


def _take_answer(question: FoundQuestion, answer: Paragraph, is_bracketed: bool) -> None:
    text = typed(answer).rstrip()
    if is_bracketed and text.endswith((")", "]")):
        answer = without(answer, len(text) - 1, len(text))
    question.remarks += [inline.reason for inline in inlines_in([answer], Unread)]
    if text.strip("_. "):
        question.answers.append(answer)


def _begins_next(line: PaperLine) -> bool:
    if line.explains:
        return False
    return bool(line.opens_with(wording.FIELD) or line.is_section_heading or case_notice(line))


def _is_own(line: PaperLine, question: FoundQuestion) -> bool:
    """Whether it says by itself that it belongs to the question above."""
    has_reasons = any(choice.reason for choice in question.options)
    return line.closes_question or (has_reasons and bool(line.opens_with(wording.VERDICT)))


def _continuation(question: FoundQuestion, lines: Sequence[PaperLine]) -> int:
    """How many of these lines are more of the last option."""
    if not question.options:
        return 0
    *others, last = question.options
    first = last.lines[0]
    is_empty = first.is_empty
    is_usual = all(len(trimmed(choice.lines)) > 1 for choice in others)
    for place, line in enumerate(lines):
        is_same_sentence = line.text.lstrip()[:1].islower() and not line.label
        is_indented = line.is_wrapped and line.text[:1].isspace()
        above = lines[place - 1] if place else first
        is_overflow = line.is_wrapped and len(line.text) < len(above.text) >= _FULL_LINE
        is_expected = (is_empty and place == 0) or (is_usual and place + 1 < len(others[0].lines))
        is_sublist = line.label and line.label.shape.level > last.label.shape.level
        is_more = is_same_sentence or is_indented or is_overflow or is_expected or is_sublist
        if line.is_blank or not (line.role or is_more):
            return place
    return len(lines)


def _place_stray(question: FoundQuestion, line: PaperLine) -> None:
    """For a line between the last option and the answer."""
    if line.opens_with(wording.FIELD):
        question.before.append(line)
    elif line.is_figure or line.ends_with("?") or not question.options:
        question.stem.append(replace(line, is_wrapped=False))
    elif not line.is_blank:
        question.rationale.append(line)
        question.remarks.append(
            f"“{line.words[:60]}” stands below its options, and was taken as its explanation."
        )


def _explanation_size(lines: Sequence[PaperLine], following: FoundQuestion | None) -> int:
    """How many of the lines below an answer or an explanation's first line explain it."""
    size = next((place for place, line in enumerate(lines) if _is_for_next(line)), len(lines))
    is_rest = all(line.is_blank for line in lines[size:])
    while size and lines[size - 1].is_blank:
        size -= 1
    if following and size and is_rest:
        blanks = [place for place in range(size) if lines[place].is_blank]
        stem = following.stem_text
        if lines[size - 1].is_figure and WANTS_FIGURE.search(stem):
            while size and lines[size - 1].is_figure:
                size -= 1
        elif blanks and LOOKS_BACK.search(stem) and not wording.PATIENT.search(stem):
            size = blanks[-1]
    while size and (lines[size - 1].is_blank or lines[size - 1].looks_like_heading):
        size -= 1
    return size


def _is_for_next(line: PaperLine) -> bool:
    return bool(wording.PATIENT.match(line.text) or wording.INSTRUCTION.search(line.text[:40]))

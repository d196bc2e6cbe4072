"""What stands between questions: a shared case, a figure, shared options, or nobody's text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from journey_files.documents.model import Paragraph, Picture, TableBlock
from journey_item_bank.formats.blocks import cut, inlines_in, without
from journey_item_bank.formats.lines import references, wording
from journey_item_bank.formats.lines.line import PaperLine, trimmed
from journey_item_bank.formats.numbered.boundaries import FoundQuestion, OptionLines

_FEWEST_WORDS_IN_A_PASSAGE = 12
_MOST_BY_GUESS = 5
_USUAL_OTHERS = 2
_FARTHEST = 60
_FEWEST_WORDS_IN_A_CASE = 5
_PATIENT_ANYWHERE = re.compile(r"[- ]old\b|\b(?:patient|man|woman|child|boy|girl)\b")
_SCENE = re.compile(r"(?:An?|Two|In an?|During an?|Consider|Suppose|You) ")
_LAST_SENTENCE = re.compile(r"(?<=[.!])\s+(?=[A-Z][^.!]*$)")


def share_options(questions: Sequence[FoundQuestion]) -> list[FoundQuestion]:
    """In extended matching, one list of options stands above the questions that use it."""
    remaining: list[FoundQuestion] = []
    shared: FoundQuestion | None = None
    lead_in: list[PaperLine] = []
    for question, following in zip(questions, [*questions[1:], None], strict=False):
        if question.is_shared and following and not following.options:
            shared = question
            others = [line for line in question.stem if not _is_lead_in(line)]
            following.before[:0] = [*question.before, *others]
            lead_in = [line for line in (*question.stem, *following.before) if _is_lead_in(line)]
            following.before = [line for line in following.before if not _is_lead_in(line)]
            continue
        if shared and not question.options:
            question.options = [
                OptionLines(choice.label, choice.lines) for choice in shared.options
            ]
            question.is_tangled = shared.is_tangled
            question.stem += [replace(line, is_wrapped=False) for line in lead_in]
        else:
            shared = None
        remaining.append(question)
    return remaining


def _is_lead_in(line: PaperLine) -> bool:
    return line.ends_with("?") or line.text.lstrip().startswith("For each")


def place_between(
    questions: Sequence[FoundQuestion], below: Sequence[PaperLine]
) -> list[PaperLine]:
    """Gives the questions what stands above them. Returns what belongs to none."""
    left_out: list[PaperLine] = []
    for question in questions:
        question.before = _without_fields(question)
    for place, question in enumerate(questions):
        previous = questions[place - 1] if place else None
        ahead = questions[place : place + _FARTHEST]
        left_out += _place(question.before, previous, ahead)
        if question.case is None and not question.is_exported:
            _case_in_stem(ahead)
    for question in questions:
        found = references.OTHER_QUESTION.search(question.stem_text)
        if found and question.case is None and not question.is_exported:
            question.remarks.append(f"It refers to another question (“{found[0]}”).")
        is_figure_below = any(line.is_figure and not line.role for line in question.unlabelled[:1])
        if is_figure_below and _wants_figure(question):
            question.remarks.append(
                "A figure below its answer was taken as its explanation. The stem may need it."
            )
    return [*left_out, *(_place_last(below, questions[-1]) if questions else below)]


def _place_last(lines: Sequence[PaperLine], question: FoundQuestion) -> list[PaperLine]:
    figures = _leading_figures(lines) if _wants_figure(question) else []
    _add_from_below(question, figures)
    rest = trimmed([line for line in lines if line not in figures])
    is_adjacent = rest and (rest[0].is_figure or rest[0] in question.after[:1])
    if is_adjacent and not _is_nobodys(rest[0]):
        _note_left_out(question, rest[0].words or "A picture")
    return rest


def _add_from_below(question: FoundQuestion, figures: Sequence[PaperLine]) -> None:
    question.stem += figures
    if figures and (question.answers or question.rationale):
        question.remarks.append(
            "A figure below its answer was taken as the stem's. It may give the key away."
        )


def _without_fields(question: FoundQuestion) -> list[PaperLine]:
    others = []
    for line in question.before:
        if line.opens_with(wording.FIELD):
            stated = wording.FIELD.findall(line.words)
            question.fields |= {name.lower(): value.strip() for name, value in stated}
        else:
            others.append(line)
    return others


def _place(
    lines: Sequence[PaperLine], previous: FoundQuestion | None, ahead: Sequence[FoundQuestion]
) -> list[PaperLine]:
    announced = {
        at: found for at, line in enumerate(lines) if (found := references.case_notice(line))
    }
    if announced:
        return _place_announced(lines, announced, previous, ahead)
    start = max((at + 1 for at, line in enumerate(lines) if _is_nobodys(line)), default=0)
    if previous is None:
        start = _after_title(lines, start)
    story = next((at for at, line in enumerate(lines) if _is_story(line.text)), start)
    start = min(start, story)
    above = list(lines[:start])
    passage = trimmed(lines[start:])
    above += [line for line in passage if _is_instruction(line)]
    passage = trimmed([line for line in passage if not _is_instruction(line)])
    if previous and (figures := _leading_figures(above)) and _wants_figure(previous):
        _add_from_below(previous, figures)
        above = [line for line in above if line not in figures]
    if not passage:
        return above
    if all(line.is_figure or line.is_blank for line in passage):
        return above + _place_figure(passage, None if trimmed(above) else previous, ahead[0])
    return above + _place_passage(passage, previous, ahead)


def _is_nobodys(line: PaperLine) -> bool:
    return line.looks_like_heading or _is_instruction(line) or bool(line.opens_with(wording.NOTE))


def _is_instruction(line: PaperLine) -> bool:
    return bool(wording.INSTRUCTION.search(line.words)) and not _is_story(line.text)


def _is_story(text: str) -> bool:
    return bool(wording.PATIENT.match(text) or references.STORY.match(text))


def _after_title(lines: Sequence[PaperLine], start: int) -> int:
    while start < len(lines) and not lines[start].is_figure:
        if len(lines[start].text.split()) >= _FEWEST_WORDS_IN_A_PASSAGE:
            break
        start += 1
    return start


def _leading_figures(lines: Sequence[PaperLine]) -> list[PaperLine]:
    return trimmed(list(takewhile(lambda line: line.is_figure or line.is_blank, lines)))


def _wants_figure(question: FoundQuestion) -> bool:
    blocks = [line.block for line in question.stem]
    has_one = inlines_in(blocks, Picture) or any(isinstance(block, TableBlock) for block in blocks)
    return not has_one and bool(references.WANTS_FIGURE.search(question.stem_text))


def _place_figure(
    figure: list[PaperLine], previous: FoundQuestion | None, question: FoundQuestion
) -> list[PaperLine]:
    is_for_next = _wants_figure(question) and "below" not in question.stem_text
    is_for_previous = previous and _wants_figure(previous) and "above" not in previous.stem_text
    if previous and is_for_previous and not is_for_next:
        _add_from_below(previous, figure)
        return []
    question.stem[:0] = figure
    if is_for_previous or not is_for_next:
        what = "table" if isinstance(figure[0].block, TableBlock) else "picture"
        question.remarks.append(f"The {what} above its number was taken to be its own. Check that.")
        if previous and is_for_previous:
            previous.remarks.append(f"The {what} below it was given to the next question.")
    return []


def _looks_back(question: FoundQuestion) -> bool:
    return not _has_own_story(question) and bool(references.LOOKS_BACK.search(question.stem_text))


def _has_own_story(question: FoundQuestion) -> bool:
    return any(_is_story(line.text) for line in question.stem)


def _until_next_part(ahead: Sequence[FoundQuestion]) -> list[FoundQuestion]:
    """The first question, and those after it that nothing parts from it."""
    return [ahead[0], *takewhile(lambda question: not trimmed(question.before), ahead[1:])]


def _place_passage(
    passage: list[PaperLine], previous: FoundQuestion | None, ahead: Sequence[FoundQuestion]
) -> list[PaperLine]:
    question = ahead[0]
    words = " ".join(line.words for line in passage)
    is_story = any(_is_story(line.text) for line in passage)
    has_figure = any(line.is_figure for line in passage)
    is_wanted = _looks_back(question) or (has_figure and _wants_figure(question))
    is_long = has_figure or len(words.split()) >= _FEWEST_WORDS_IN_A_PASSAGE
    if is_story or (is_long and (is_wanted or _sets_a_scene(words, previous))):
        remark = f"“{words[:60]}…” stands above it, and was taken as its case. Check that."
        _give_by_guess(passage, ahead, remark)
        return []
    if previous and (is_long or passage[0] in previous.after[:1]):
        _note_left_out(previous, words)
    if is_long and previous:
        question.remarks.append(f"“{words[:60]}” stands above it, and was left out.")
    return passage


def _note_left_out(question: FoundQuestion, words: str) -> None:
    """It may be an option that lacks its letter, or an explanation."""
    question.remarks.append(f"“{words[:60]}” stands below it, and was left out.")


def _sets_a_scene(words: str, previous: FoundQuestion | None) -> bool:
    """As against explaining the question above, which would give its key away."""
    if not previous or not _SCENE.match(words) or wording.REASONING.search(words):
        return False
    options = (choice.lines[0].text.strip().casefold() for choice in previous.options)
    return not any(len(option) > 2 and option in words.casefold() for option in options)


def _give_by_guess(case: list[PaperLine], ahead: Sequence[FoundQuestion], remark: str) -> None:
    first, *others = _until_next_part(ahead)
    others = list(takewhile(lambda question: not _has_own_story(question), others))
    near = others[:_MOST_BY_GUESS]
    size = max((place for place, other in enumerate(near, 1) if _looks_back(other)), default=0)
    sharing = others if len(others) <= _USUAL_OTHERS else others[:size]
    for question in others[len(sharing) :][:1]:
        question.remarks.append("The case of the question before it may be its case too.")
    for question in (first, *sharing):
        question.case = case
        question.remarks.append(remark)


def _place_announced(
    lines: Sequence[PaperLine],
    announced: dict[int, references.CaseNotice],
    previous: FoundQuestion | None,
    ahead: Sequence[FoundQuestion],
) -> list[PaperLine]:
    first = min(announced)
    exact = (notice for notice in reversed(announced.values()) if notice.numbers or notice.count)
    found = next(exact, announced[first])
    spans = {at: notice.span for at, notice in announced.items()}
    bare = [_without(line, spans[at]) if at in spans else line for at, line in enumerate(lines)]
    start = max((at + 1 for at in range(first) if _is_nobodys(lines[at])), default=0)
    start = _after_title(lines[:first], start) if previous is None else start
    if previous and (figures := _leading_figures(lines[:first])) and _wants_figure(previous):
        _add_from_below(previous, figures)
        start = max(start, lines.index(figures[-1]) + 1)
    is_apart = [_is_instruction(line) or line.opens_with(wording.SECTION) for line in bare]
    case = trimmed([bare[at] for at in range(start, len(lines)) if not is_apart[at]])
    uncut = [lines[at] for at in spans if spans[at] == (0, 0) and not lines[at].parts]
    if not _is_case(case, uncut):
        return list(lines)
    left_out = [*lines[:start], *(lines[at] for at in range(start, len(lines)) if is_apart[at])]
    sharing = _named(found, ahead)
    is_headed = found.span[0] == 0 and "question" not in lines[first].text.lower()
    group = _until_next_part(ahead)
    is_bounded = len(group) < len(ahead) or len(group) <= _MOST_BY_GUESS
    if not sharing and is_headed and is_bounded and not any(map(_has_own_story, group)):
        sharing = group
    for question in sharing:
        question.case = case if question.case is None else [*question.case, *case]
    if not sharing:
        remark = f"The file does not say which questions share “{case[0].words[:60]}…”. Check that."
        _give_by_guess(case, ahead, remark)
    return left_out


def _is_case(lines: Sequence[PaperLine], announcing: Sequence[PaperLine]) -> bool:
    """“Questions 1–10: The kidney” and “Questions 1–10 cover week 3” announce none."""
    texts = [line.text for line in announcing]
    others = [line for line in lines if line.text not in texts and not line.looks_like_heading]
    words = sum(len(line.text.split()) for line in others)
    has_patient = any(_PATIENT_ANYWHERE.search(line.text) for line in lines)
    return has_patient or words >= _FEWEST_WORDS_IN_A_CASE or any(line.is_figure for line in lines)


def _without(line: PaperLine, span: tuple[int, int]) -> PaperLine:
    assert isinstance(line.block, Paragraph)
    rest = line.holding(without(line.block, *span))
    return replace(rest, is_wrapped=line.is_wrapped)


def _named(found: references.CaseNotice, ahead: Sequence[FoundQuestion]) -> list[FoundQuestion]:
    if found.count:
        return list(ahead[: found.count])
    if ahead[0].number not in found.numbers:
        return []
    named: dict[int | None, FoundQuestion] = {}
    for question in takewhile(lambda later: (later.number or 0) <= max(found.numbers), ahead):
        if question.number in found.numbers:
            named.setdefault(question.number, question)
    return list(named.values())


def _case_in_stem(ahead: Sequence[FoundQuestion]) -> None:
    """The first question's stem may tell the case, and say which others share it."""
    question = ahead[0]
    for place, line in enumerate(question.stem):
        found = references.case_notice(line)
        if not found or len(sharing := _named(found, ahead)) < 2:
            continue
        stem = trimmed(
            [*question.stem[:place], _without(line, found.span), *question.stem[place + 1 :]]
        )
        if len(stem) == 1 and isinstance(only := stem[0].block, Paragraph):
            last = _LAST_SENTENCE.search(stem[0].text.rstrip(". "))
            stem = [stem[0].holding(part) for part in cut(only, [last.span()] if last else [])]
        if len(stem) > 1:
            case = trimmed(stem[:-1])
            question.stem = stem[-1:]
            for other in sharing:
                other.case = case
        return

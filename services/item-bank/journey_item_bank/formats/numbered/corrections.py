"""Text that stands apart from a question, and still changes what it asks or what its key is."""

import re
from collections.abc import Sequence
from itertools import pairwise

from more_itertools import map_reduce

from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.line import PaperLine
from journey_item_bank.formats.lines.references import STORY
from journey_item_bank.formats.lines.wording import LONGEST_QUOTE, quoted
from journey_item_bank.formats.numbered.boundaries import FoundQuestion

_I = re.IGNORECASE
_NUMBERED = re.compile(r"\b(?:question|item|(?<!coenzyme )q|no\.)\s?#?(\d{1,5})\b|#(\d{1,5})\b", _I)
_NUMBER = re.compile(r"\b(\d{1,5})\b")
_ERRATUM = re.compile(r"\W*(?:corrections?|errat(?:um|a)|amendments?)\s*(?:[:–—-]|$)", _I)
_CHANGE = re.compile(
    r"(?i:\b(?:changed|corrected|revised|re-?keyed|should (?:be|read)|accept\w*|answer|key)\b)"
    r".{0,40}?(?<![\w-])[A-H](?![\w-]| [a-z]{6})"
)
_TASK = re.compile(r"\b(?:choose|select|pick|identify|indicate|which)\b[^.?]{3,200}", _I)
_NEGATION = re.compile(r"\b(?:except(?:ion)?|not|least|false|incorrect|untrue|wrong)\b", _I)
_ANY_ANSWER = re.compile(r"\b(?:answers?|options?|responses?|choices?|letter|completes?)\b", _I)
_ASKS = re.compile(r"[?:…]|__|\.\.\.|\b(?:which|what|choose|select|identify)\b", _I)
_NEXT_STEP = re.compile(
    r"\s*(?:(?:s?he|his|her|the (?:same )?(?:patient|man|woman|child|boy|girl|infant))\b"
    r"|(?:\w+ ){1,3}later\b|(?:on|at) (?:examination|follow-up|review)|the (?:next|following) day)",
    _I,
)
_MARK = re.compile(
    r"\b(?:highlight\w*|bold\w*|underlined|colou?red|red|green|starred|ticked)\b", _I
)
_NO_KEY = re.compile(
    r"\b(?:distract[oe]rs?|wrong|incorrect|not (?:the )?(?:answers?|keys?|correct)"
    r"|students? (?:chose|picked|selected))\b",
    _I,
)


def read_asides(
    questions: Sequence[FoundQuestion], left_out: Sequence[PaperLine]
) -> list[PaperLine]:
    """Returns what still belongs to no question."""
    typed = [question for question in questions if not question.is_exported]
    _note_mentions(typed, left_out)
    _note_next_steps(typed)
    tasks = _give_tasks(typed, set(left_out))
    return [line for line in left_out if line not in tasks]


def doubt_about_marks(left_out: Sequence[PaperLine]) -> str | None:
    """A file may say that what it highlights is not the key."""
    for line in left_out:
        if _MARK.search(line.words) and _NO_KEY.search(line.words):
            return f"Its key was taken from its formatting, but the file says {quoted(line.words)}."
    return None


def _note_mentions(questions: Sequence[FoundQuestion], left_out: Sequence[PaperLine]) -> None:
    """A correction may stand anywhere, even below another question's answer."""
    by_number = map_reduce(questions, lambda question: question.number)
    explaining = {line: question for question in questions for line in question.rationale}
    corrections: dict[int, PaperLine] = {}
    mentions: dict[int, PaperLine] = {}
    for line in (*left_out, *explaining):
        is_erratum = _ERRATUM.match(line.words)
        named = _NUMBERED.findall(line.words) or (_NUMBER.findall(line.words) if is_erratum else [])
        numbers = {int("".join(number)) for number in named}
        owner = explaining.get(line)
        if owner and not is_erratum:
            numbers -= {owner.number}
        if _CHANGE.search(line.words) or (is_erratum and re.search(r"\b[A-H]\b", line.words)):
            corrections |= dict.fromkeys(numbers, line)
        elif is_erratum or not (owner or line.looks_like_heading or _is_routine(line)):
            mentions |= dict.fromkeys(numbers, line)
    for number, line in corrections.items():
        for question in by_number.get(number, ()):
            question.correction = (
                f"The file also says {quoted(line.words)}, which may change its key."
            )
    for number, line in mentions.items():
        for question in by_number.get(number, ()):
            if not any(line.words[:LONGEST_QUOTE] in remark for remark in question.remarks):
                question.remarks.append(
                    f"{quoted(line.words)} speaks of it, and is not a part of it."
                )


def _is_routine(line: PaperLine) -> bool:
    return bool(wording.INSTRUCTION.search(line.words) or line.opens_with(wording.NOTE))


def _note_next_steps(questions: Sequence[FoundQuestion]) -> None:
    """What stands below an answer may explain it, or go on with the case."""
    is_habit = 2 * sum(bool(question.unlabelled) for question in questions) > len(questions)
    for question, following in pairwise(questions):
        if wording.PATIENT.match(following.stem_text) or STORY.match(following.stem_text):
            continue
        is_in_case = question.case is not None and following.case is question.case
        for line in question.unlabelled[-1:]:
            is_step = _NEXT_STEP.match(line.text) or (is_in_case and not is_habit)
            if is_step and not wording.REASONING.search(line.text):
                words = quoted(line.words) if line.words else "A picture"
                question.remarks.append(
                    f"{words} was taken as its explanation, but may belong to the next question."
                )
                following.remarks.append(
                    f"{words} stands above it, and was taken to explain the question before."
                )


def _give_tasks(questions: Sequence[FoundQuestion], left_out: set[PaperLine]) -> set[PaperLine]:
    """“Choose the exception” heads each stem below it that asks nothing by itself."""
    given = set()
    task: PaperLine | None = None
    for question in questions:
        above = [line for line in question.before if line in left_out]
        if any(line.is_section_heading or _TASK.search(line.text) for line in above):
            task = next(filter(_sets_a_task, reversed(above)), None)
        if task is None:
            continue
        if not _ASKS.search(question.stem_text):
            question.stem.insert(0, task.holding(task.body))
            question.remarks.append(f"The instruction {quoted(task.words)} was added to its stem.")
            given.add(task)
        elif _is_negative(task) and not _NEGATION.search(question.stem_text):
            question.remarks.append(f"The instruction {quoted(task.words)} may apply to it.")
    return given


def _sets_a_task(line: PaperLine) -> bool:
    task = _TASK.search(line.text)
    return bool(task and (_is_negative(line) or not _ANY_ANSWER.search(task[0])))


def _is_negative(line: PaperLine) -> bool:
    """Not so "Choose one answer, and do not guess"."""
    task = _TASK.search(line.text)
    return bool(task and _NEGATION.search(re.split(r"(?i)\bdo not\b|;", task[0])[0]))

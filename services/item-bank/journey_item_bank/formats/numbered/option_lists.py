"""Tells a question's options from other lettered lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from journey_item_bank.formats.keys.marks import is_marked
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.labels import LabelShape
from journey_item_bank.formats.lines.line import PaperLine, trimmed
from journey_item_bank.formats.lines.references import ends_stem
from journey_item_bank.formats.word.styles import WordStyle

_ONLY_LETTERS = re.compile(r"(?i)(?:\W*+\b(?:[a-z]|and|or|only|both|neither|nor)\b)++\W*")
_SHARED = re.compile(r"\s*(?:theme|options?(?: for questions? \d.*)?)\s*(?::|$)", re.IGNORECASE)
_FEWEST_WORDS_IN_A_SENTENCE = 5


@dataclass
class OptionList:
    indexes: list[int]
    """Of the line that each option begins on."""
    shape: LabelShape
    first_place: int = 0
    """Word's letters may run on from the question before."""
    is_tangled: bool = False
    """Its letters skip or repeat, so it is unclear which option a key names."""
    is_shared: bool = False
    """It serves the questions below it."""

    @property
    def next_place(self) -> int:
        return self.first_place + len(self.indexes)


def option_lists(lines: Sequence[PaperLine]) -> list[OptionList]:
    """Statements in a stem, rows of data and remarks on each option have letters too."""
    runs = _letter_runs(lines)
    usual = Counter(run.shape for run in runs)
    ends = [0, *(run.indexes[-1] + 1 for run in runs)]
    starts = [*(run.indexes[0] for run in runs), len(lines)]
    gaps = [lines[end:start] for end, start in zip(ends, starts, strict=True)]
    lists: list[OptionList] = []
    before: list[int] = []
    for run, above, below in zip(runs, gaps, gaps[1:], strict=False):
        last = lists[-1] if lists else None
        numbers = _numbers(above)
        if lines[run.indexes[0]].role is WordStyle.OPTION:
            lists.append(run)
        elif _is_shared(above, below, last):
            lists.append(replace(run, is_shared=True))
        elif numbers and not _is_list_in_explanation(above, before, _numbers(below)):
            lists.append(run)
            before = numbers
        elif last and _are_statements(lines, last, run, above, usual):
            lists[-1] = run
        elif _is_unnumbered_question(lines, run, above, below):
            lists.append(run)
        elif last and not trimmed(above) and run.shape == last.shape:
            last.indexes += run.indexes
            last.is_tangled = True
    return lists


def _numbers(lines: Sequence[PaperLine]) -> list[int]:
    return [line.number for line in lines if line.number is not None]


def _is_shared(
    above: Sequence[PaperLine], below: Sequence[PaperLine], last: OptionList | None
) -> bool:
    """In extended matching, one list of options stands above the questions that use it."""
    first = next((line for line in below if line.is_answer or line.number is not None), None)
    if not first or first.is_answer or (len(_numbers(below)) < 2 and not (last and last.is_shared)):
        return False
    start = max((at + 1 for at, line in enumerate(above) if line.number is not None), default=0)
    heading = above[start:]
    is_named = any(line.opens_with(_SHARED) for line in heading)
    if not start:
        return is_named or not (last or any(line.explains for line in heading))
    is_parted = any(line.is_blank or line.is_answer or line.looks_like_heading for line in heading)
    is_asked = any(line.ends_with("?") for line in trimmed(heading)[-1:])
    is_after_shared = bool(last and last.is_shared and len(_numbers(above)) > 1)
    return is_after_shared and (is_named or (is_parted and bool(trimmed(heading)) and not is_asked))


def _is_list_in_explanation(
    above: Sequence[PaperLine], before: Sequence[int], after: Sequence[int]
) -> bool:
    numbers = _numbers(above)
    first = next(place for place, line in enumerate(above) if line.number is not None)
    is_introduced = any(line.ends_with(":") for line in trimmed(above[:first])[-1:])
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)) or not is_introduced:
        return False
    is_due = numbers[-1] - 1 in before and numbers[-1] not in after[:1]
    is_asked = any(line.ends_with("?") for line in above[first:])
    has_heading = any(line.is_section_heading for line in above)
    is_explained = any(line.explains for line in above[:first])
    return bool(before) and is_explained and not (is_due or is_asked or has_heading)


def _are_statements(
    lines: Sequence[PaperLine],
    earlier: OptionList,
    later: OptionList,
    between: Sequence[PaperLine],
    usual: Counter[LabelShape],
) -> bool:
    """Whether the earlier list is a part of the stem, and the later one has the options."""
    if any(ends_stem(line) or line.explains for line in between):
        return False
    first = lines[earlier.indexes[0]]
    second = lines[later.indexes[0]]
    if first.role:
        return False
    if first.is_wrapped and not second.is_wrapped and not trimmed(between):
        return True
    if first.origin and not second.origin:
        return not _is_keyed(lines, earlier)
    texts = [lines[index].body.text for index in later.indexes]
    if 2 * sum(bool(_ONLY_LETTERS.fullmatch(text[:80])) for text in texts) > len(texts):
        return not _is_keyed(lines, earlier)
    if second.origin and not first.origin and len(trimmed(between)) > 1:
        return False
    is_other = earlier.shape != later.shape and usual[later.shape] >= usual[earlier.shape]
    return is_other and not _is_keyed(lines, earlier) and not _are_verdicts(lines, later)


def _is_keyed(lines: Sequence[PaperLine], options: OptionList) -> bool:
    option_lines = [lines[index] for index in options.indexes]
    is_starred = any(line.label and line.label.is_starred for line in option_lines)
    return is_starred or is_marked([[line.body] for line in option_lines])


def _are_verdicts(lines: Sequence[PaperLine], options: OptionList) -> bool:
    return all(wording.VERDICT.match(lines[index].body.text) for index in options.indexes)


def _is_unnumbered_question(
    lines: Sequence[PaperLine],
    options: OptionList,
    above: Sequence[PaperLine],
    below: Sequence[PaperLine],
) -> bool:
    stem = trimmed(above)
    if not stem:
        return len(above) == options.indexes[0]
    if stem[-1].explains or _are_verdicts(lines, options):
        return False
    if (
        options.is_tangled
        and any(line.explains for line in stem)
        and not stem[-1].text.endswith("?")
    ):
        return False
    first = next((line for line in below if line.is_answer or line.number is not None), None)
    if stem[-1].ends_with("?") or (first and first.is_answer):
        return True
    return _is_keyed(lines, options) or not (first or any(line.explains for line in stem))


def _letter_runs(lines: Sequence[PaperLine]) -> list[OptionList]:
    """The lines whose letters run on from A."""
    lists: list[OptionList] = []
    numbers_before: set[int] = set()
    numbers_since: set[int] = set()
    is_open = is_explained = False
    for index, line in enumerate(lines):
        last = lists[-1] if lists else None
        if line.number is not None:
            numbers_since.add(line.number)
        is_open = is_open and not line.is_answer
        is_explained = is_explained or bool(line.opens_with(wording.RATIONALE))
        if not line.label or not line.places or _is_prose(line, lines, last):
            continue
        is_new_question = 1 not in numbers_since and any(
            number - 1 in numbers_before for number in numbers_since
        )
        follows = bool(last and last.next_place in line.places)
        is_alike = bool(last and last.shape == line.label.shape)
        if last and is_open and follows and not is_new_question:
            last.indexes.append(index)
        elif 0 in line.places or (numbers_since and not line.label.number):
            first_place = last.next_place if last and follows else 0
            is_tangled = not follows and 0 not in line.places
            lists.append(OptionList([index], line.label.shape, first_place, is_tangled))
            numbers_before = numbers_since
            is_open = True
        elif last and is_open and is_alike and not is_explained and _is_stray(lines, index, last):
            last.indexes.append(index)
            last.is_tangled = True
        else:
            continue
        numbers_since = set()
        is_explained = False
    return [found for found in lists if len(found.indexes) > 1]


def _is_prose(line: PaperLine, lines: Sequence[PaperLine], last: OptionList | None) -> bool:
    """A heading may have a letter, and a sentence may begin with "E. coli"."""
    if line.role or not line.label:
        return False
    if line.body.heading is not None:
        return True
    words = line.body.text.split()
    is_initial = line.label.shape.is_upper and line.label.shape.punctuation == "."
    if not last or not is_initial or 0 in line.places or not words or not words[0].islower():
        return False
    if not last.shape.is_upper:
        return True
    are_capitalised = all(lines[index].body.text[:1].isupper() for index in last.indexes)
    is_sentence = len(words) >= _FEWEST_WORDS_IN_A_SENTENCE and words[-1].endswith((".", "?"))
    return are_capitalised and is_sentence and words[0].isalpha() and len(last.indexes) > 2


def _is_stray(lines: Sequence[PaperLine], index: int, options: OptionList) -> bool:
    """An option with the wrong letter, as against "B. The kidney" above the next section."""
    line = lines[index]
    is_spaced = len(options.indexes) < 2 or lines[options.indexes[-1] - 1].is_blank
    is_apart = (lines[index - 1].is_blank and not is_spaced) or line.looks_like_heading
    is_followed = index + 1 < len(lines) and bool(lines[index + 1].places)
    return not (line.label and line.label.number) and (is_followed or not is_apart)

"""Tells a question's options from other lettered lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from journey_item_bank.formats.layouts import wording
from journey_item_bank.formats.layouts.labels import Shape
from journey_item_bank.formats.layouts.letter_runs import OptionList, letter_runs
from journey_item_bank.formats.layouts.lines import Line, trimmed
from journey_item_bank.formats.layouts.references import ends_stem
from journey_item_bank.formats.layouts.roles import Role
from journey_item_bank.formats.marks import is_marked

_ONLY_LETTERS = re.compile(r"(?i)(?:\W*+\b(?:[a-z]|and|or|only|both|neither|nor)\b)++\W*")
_SHARED = re.compile(r"\s*(?:theme|options?(?: for questions? \d.*)?)\s*(?::|$)", re.IGNORECASE)


def option_lists(lines: Sequence[Line]) -> list[OptionList]:
    """Statements in a stem, rows of data and remarks on each option have letters too."""
    runs = letter_runs(lines)
    usual = Counter(run.shape for run in runs)
    ends = [0, *(run.indexes[-1] + 1 for run in runs)]
    starts = [*(run.indexes[0] for run in runs), len(lines)]
    gaps = [lines[end:start] for end, start in zip(ends, starts, strict=True)]
    lists: list[OptionList] = []
    before: list[int] = []
    for run, above, below in zip(runs, gaps, gaps[1:], strict=False):
        last = lists[-1] if lists else None
        numbers = _numbers(above)
        if lines[run.indexes[0]].role is Role.OPTION:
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


def _numbers(lines: Sequence[Line]) -> list[int]:
    return [line.number for line in lines if line.number is not None]


def _explains(line: Line) -> bool:
    return line.is_answer or bool(line.opens_with(wording.RATIONALE))


def _is_shared(above: Sequence[Line], below: Sequence[Line], last: OptionList | None) -> bool:
    """In extended matching, one list of options stands above the questions that use it."""
    first = next((line for line in below if line.is_answer or line.number is not None), None)
    if not first or first.is_answer or (len(_numbers(below)) < 2 and not (last and last.is_shared)):
        return False
    start = max((at + 1 for at, line in enumerate(above) if line.number is not None), default=0)
    own = above[start:]
    is_named = any(line.opens_with(_SHARED) for line in own)
    if not start:
        return is_named or not (last or any(map(_explains, own)))
    is_parted = any(line.is_blank or line.is_answer or line.looks_like_heading for line in own)
    is_asked = any(line.text.rstrip().endswith("?") for line in trimmed(own)[-1:])
    is_after_shared = bool(last and last.is_shared and len(_numbers(above)) > 1)
    return is_after_shared and (is_named or (is_parted and bool(trimmed(own)) and not is_asked))


def _is_list_in_explanation(
    above: Sequence[Line], before: Sequence[int], after: Sequence[int]
) -> bool:
    numbers = _numbers(above)
    first = next(place for place, line in enumerate(above) if line.number is not None)
    is_introduced = (
        "".join(line.text for line in trimmed(above[:first])[-1:]).rstrip().endswith(":")
    )
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)) or not is_introduced:
        return False
    is_due = numbers[-1] - 1 in before and numbers[-1] not in after[:1]
    is_asked = any(line.text.rstrip().endswith("?") for line in above[first:])
    has_heading = any(line.is_section_heading for line in above)
    return (
        bool(before)
        and any(map(_explains, above[:first]))
        and not (is_due or is_asked or has_heading)
    )


def _are_statements(
    lines: Sequence[Line],
    earlier: OptionList,
    later: OptionList,
    between: Sequence[Line],
    usual: Counter[Shape],
) -> bool:
    """Whether the earlier list is a part of the stem, and the later one has the options."""
    if any(ends_stem(line) or _explains(line) for line in between):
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


def _is_keyed(lines: Sequence[Line], options: OptionList) -> bool:
    own = [lines[index] for index in options.indexes]
    is_starred = any(line.label and line.label.is_starred for line in own)
    return is_starred or is_marked([[line.body] for line in own])


def _are_verdicts(lines: Sequence[Line], options: OptionList) -> bool:
    return all(wording.VERDICT.match(lines[index].body.text) for index in options.indexes)


def _is_unnumbered_question(
    lines: Sequence[Line], options: OptionList, above: Sequence[Line], below: Sequence[Line]
) -> bool:
    stem = trimmed(above)
    if not stem:
        return len(above) == options.indexes[0]
    if _explains(stem[-1]) or _are_verdicts(lines, options):
        return False
    if options.is_tangled and any(map(_explains, stem)) and not stem[-1].text.endswith("?"):
        return False
    first = next((line for line in below if line.is_answer or line.number is not None), None)
    if stem[-1].text.rstrip().endswith("?") or (first and first.is_answer):
        return True
    return _is_keyed(lines, options) or not (first or any(map(_explains, stem)))

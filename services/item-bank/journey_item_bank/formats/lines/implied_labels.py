"""Labels that show themselves only beside their neighbours, such as "A Amiloride" or a bullet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from operator import eq

from journey_contracts.items import LETTERS
from journey_files.documents.model import Text
from journey_item_bank.formats.blocks import without
from journey_item_bank.formats.keys.marks import is_marked
from journey_item_bank.formats.lines.labels import LabelKind, LabelShape, LineLabel, style_at
from journey_item_bank.formats.lines.line import PaperLine

UNLETTERED = LabelShape(LabelKind.OPTION, "", is_upper=False, level=-1)

_BARE_LETTER = re.compile(r"\s*(\*\s?)?([A-Za-z]) +(?=\S)")
_BARE_NUMBER = re.compile(r"\s*(\d{1,4}) +(?=[A-Z¿])")
_FEWEST_BARE_OPTIONS = 3
_MOST_UNLETTERED_OPTIONS = 6


def relabelled(lines: Sequence[PaperLine]) -> list[PaperLine]:
    lines = _with_bare_numbers(_with_bare_letters(lines))
    return _with_unlettered_options(_with_other_lists(_with_numbered_cases(lines)))


def _with_numbered_cases(lines: Sequence[PaperLine]) -> list[PaperLine]:
    """“2.” above “2.1” and “2.2” is their case, and no question."""
    result = list(lines)
    labels = [(index, line.label) for index, line in enumerate(lines) if line.label]
    for place, ((index, label), (_, following)) in enumerate(pairwise(labels)):
        line = lines[index]
        is_above = label.parent is None and line.number and following.parent == line.number
        if is_above and not line.role and line.body.heading is None:
            later = (labels[at][1] for at in range(place + 1, len(labels)))
            parents = (other.parent for other in later if other.kind is LabelKind.NUMBER)
            parts = takewhile(partial(eq, label.number), parents)
            result[index] = replace(line.holding(line.body), parts=len(list(parts)))
    return result


def _with_bare_letters(lines: Sequence[PaperLine]) -> list[PaperLine]:
    """A letter needs no full stop if its neighbours continue the alphabet."""
    result = list(lines)
    for index, line in enumerate(lines):
        found = None if line.label else line.opens_with(_BARE_LETTER)
        if not found:
            continue
        place = LETTERS.index(found[2].upper())
        above = result[index - 1].label if index else None
        shape = LabelShape(LabelKind.OPTION, "", found[2].isupper(), level=0)
        if place and above and place - 1 in above.places and above.shape.is_upper == shape.is_upper:
            shape = above.shape
        elif place or not _run_in_order(lines[index : index + _FEWEST_BARE_OPTIONS]):
            continue
        shown = Text(found[2], style_at(line.body, found.start(2)))
        label = LineLabel(shown, found[2], shape, places=(place,), is_starred=bool(found[1]))
        result[index] = replace(line, label=label, body=without(line.body, 0, found.end()))
    return result


def _run_in_order(lines: Sequence[PaperLine]) -> bool:
    letters = [found[2] for line in lines if (found := line.opens_with(_BARE_LETTER))]
    return "".join(letters) in ("ABC", "abc")


def _with_bare_numbers(lines: Sequence[PaperLine]) -> list[PaperLine]:
    """A number needs no full stop if it is the one that is due, outside any stem."""
    result = list(lines)
    due = 1
    is_in_stem = False
    for index, line in enumerate(lines):
        found = None if line.label or is_in_stem else line.opens_with(_BARE_NUMBER)
        if found and int(found[1]) == due:
            shape = LabelShape(LabelKind.NUMBER, "", is_upper=False, level=0)
            label = LineLabel(Text(found[1]), found[1], shape, number=due)
            result[index] = replace(line, label=label, body=without(line.body, 0, found.end()))
        number = result[index].number
        if number is not None and not is_in_stem:
            due = number + 1
        is_in_stem = not line.places and (is_in_stem or number is not None)
    return result


def _with_other_lists(lines: Sequence[PaperLine]) -> list[PaperLine]:
    """In a file with no lettered options, its numbered or bulleted lists are the options."""
    lists = list(_other_lists(lines))
    shapes = Counter(shape for shape, _ in lists)
    lettered = sum(0 in line.places for line in lines)
    result = list(lines)
    if not shapes or lettered >= max(shapes.values()) / 2:
        return result
    ((usual, _),) = shapes.most_common(1)
    for shape, indexes in lists:
        for place, index in enumerate(indexes if shape == usual else ()):
            label = lines[index].label
            assert label
            as_option = shape._replace(kind=LabelKind.OPTION)
            option = replace(label, shape=as_option, number=0, places=(place,))
            result[index] = replace(lines[index], label=option)
    return result


def _other_lists(lines: Sequence[PaperLine]) -> Iterator[tuple[LabelShape, list[int]]]:
    filled = [index for index, line in enumerate(lines) if not line.is_blank]
    start = 1
    while start < len(filled):
        before = lines[filled[start - 1]]
        first = lines[filled[start]].label
        is_asked = before.number is not None or before.ends_with("?", ":")
        end = start
        while first and end < len(filled):
            line = lines[filled[end]]
            is_above_a_list = end + 1 < len(filled) and lines[filled[end + 1]].number == 1
            if (is_above_a_list and line.number) or not _is_entry(line.label, first, end - start):
                break
            end += 1
        if first and is_asked and end - start > 1:
            yield _common_shape(first), filled[start:end]
        start = max(end, start + 1)


def _common_shape(label: LineLabel) -> LabelShape:
    """“i.” is read as a letter, and “ii.” as a numeral."""
    return label.shape._replace(kind=LabelKind.ROMAN) if label.places else label.shape


def _is_entry(label: LineLabel | None, first: LineLabel, place: int) -> bool:
    if not label or _common_shape(label) != _common_shape(first):
        return False
    return label.kind is LabelKind.BULLET or label.number == place + 1


def _with_unlettered_options(lines: Sequence[PaperLine]) -> list[PaperLine]:
    """Bare lines below a numbered question are its options, if one of them is the key."""
    result = list(lines)
    for index, line in enumerate(lines):
        if line.number is None or not line.ends_with("?", ":"):
            continue
        below = lines[index + 1 : index + _MOST_UNLETTERED_OPTIONS + 3]
        options = list(takewhile(_is_bare, below))
        after = next((later for later in below[len(options) :] if not later.is_blank), None)
        is_closed = not after or after.is_answer or (after.number or 0) > line.number
        if not is_closed or not _FEWEST_BARE_OPTIONS <= len(options) <= _MOST_UNLETTERED_OPTIONS:
            continue
        if (after and after.is_answer) or is_marked([[option.body] for option in options]):
            for place, option in enumerate(options):
                label = LineLabel(Text(""), "", UNLETTERED, places=(place,))
                result[index + 1 + place] = replace(option, label=label)
    return result


def _is_bare(line: PaperLine) -> bool:
    is_other = line.is_blank or line.is_figure or line.explains or line.label or line.role
    return not (is_other or line.ends_with("?"))

"""Finds each list of options. The questions are then found around them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from journey_item_bank.formats.layouts import wording
from journey_item_bank.formats.layouts.labels import Kind, Label, Shape
from journey_item_bank.formats.layouts.lines import Line

_FEWEST_WORDS_IN_A_SENTENCE = 5


@dataclass
class OptionList:
    indexes: list[int]
    """Of the line that each option begins on."""
    shape: Shape
    first_place: int = 0
    """Word's letters may run on from the question before."""
    is_tangled: bool = False
    """Its letters skip or repeat, so it is unclear which option a key names."""

    @property
    def next_place(self) -> int:
        return self.first_place + len(self.indexes)


def option_lists(lines: Sequence[Line]) -> list[OptionList]:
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
        is_new_question = any(
            number - 1 in numbers_before and 1 not in numbers_since for number in numbers_since
        )
        follows = bool(last and last.next_place in line.places)
        is_alike = bool(last and last.shape == line.label.shape)
        if last and is_open and follows and not is_new_question and _may_follow(line, last):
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


def _may_follow(line: Line, options: OptionList) -> bool:
    """A list inside an option has its own level."""
    return bool(line.label and line.label.shape.level <= options.shape.level + 1)


def _is_prose(line: Line, lines: Sequence[Line], last: OptionList | None) -> bool:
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


def _is_stray(lines: Sequence[Line], index: int, options: OptionList) -> bool:
    """An option with the wrong letter, as against "B. The kidney" above the next section."""
    line = lines[index]
    is_spaced = len(options.indexes) < 2 or lines[options.indexes[-1] - 1].is_blank
    is_apart = (lines[index - 1].is_blank and not is_spaced) or line.looks_like_heading
    is_followed = index + 1 < len(lines) and bool(lines[index + 1].places)
    return not (line.label and line.label.number) and (is_followed or not is_apart)


def with_other_labels(lines: Sequence[Line]) -> list[Line]:
    """In a file with no lettered options, its numbered or bulleted lists are the options."""
    lists = list(_other_lists(lines))
    shapes = Counter(shape for shape, _ in lists)
    lettered = sum(0 in line.places for line in lines)
    if not shapes or lettered >= max(shapes.values()) / 2:
        return list(lines)
    usual = shapes.most_common(1)[0][0]
    relabelled = list(lines)
    for shape, indexes in lists:
        for place, index in enumerate(indexes if shape == usual else ()):
            label = lines[index].label
            assert label
            option = replace(
                label, shape=shape._replace(kind=Kind.OPTION), number=0, places=(place,)
            )
            relabelled[index] = replace(lines[index], label=option)
    return relabelled


def _other_lists(lines: Sequence[Line]) -> Iterator[tuple[Shape, list[int]]]:
    filled = [index for index, line in enumerate(lines) if not line.is_blank]
    at = 1
    while at < len(filled):
        before, first = lines[filled[at - 1]], lines[filled[at]]
        is_asked = before.number is not None or before.text.rstrip().endswith(("?", ":"))
        end = at
        while first.label and end < len(filled):
            line = lines[filled[end]]
            after = lines[filled[end + 1]] if end + 1 < len(filled) else None
            is_next_question = end > at and after and after.number == 1 and line.number
            if is_next_question or not _is_entry(line.label, first.label, end - at):
                break
            end += 1
        if first.label and is_asked and end - at > 1:
            yield _common_shape(first.label), filled[at:end]
        at = max(end, at + 1)


def _common_shape(label: Label) -> Shape:
    """“i.” is read as a letter, and “ii.” as a numeral."""
    return label.shape._replace(kind=Kind.ROMAN) if label.places else label.shape


def _is_entry(label: Label | None, first: Label, place: int) -> bool:
    if not label or _common_shape(label) != _common_shape(first):
        return False
    return label.kind is Kind.BULLET or label.number == place + 1

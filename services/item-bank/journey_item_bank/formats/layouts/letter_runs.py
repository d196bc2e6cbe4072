"""Finds the lines whose letters run on from A. The questions are then found around them."""

from collections.abc import Sequence
from dataclasses import dataclass

from journey_item_bank.formats.layouts import wording
from journey_item_bank.formats.layouts.labels import Shape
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
    is_shared: bool = False
    """It serves the questions below it."""

    @property
    def next_place(self) -> int:
        return self.first_place + len(self.indexes)


def letter_runs(lines: Sequence[Line]) -> list[OptionList]:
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

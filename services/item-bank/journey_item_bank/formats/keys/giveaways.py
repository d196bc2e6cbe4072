"""What would show a student the key, if it were left where it stands."""

import re
from collections.abc import Sequence
from dataclasses import replace

from journey_files.documents.model import Paragraph, Picture, Text
from journey_item_bank.formats.blocks import inlines_in, without
from journey_item_bank.formats.keys.inference import NEARLY_ALL
from journey_item_bank.formats.lines.line import PaperLine, trimmed
from journey_item_bank.formats.numbered.boundaries import FoundQuestion

_KEY_AFTER_STEM = re.compile(r"(?<=\S)\s*[(\[（]\s*([A-H])\s*[)\]）]\s*$")
_FEWEST_FOR_A_HABIT = 3


def take_keys_after_stems(questions: Sequence[FoundQuestion]) -> None:
    """The "(B)" after a stem is its key, if nearly every stem ends so."""
    stems = {question: trimmed(question.stem) for question in questions if question.options}
    lasts = {question: stem[-1] for question, stem in stems.items() if stem}
    found = {
        question: ending
        for question, line in lasts.items()
        if not line.role and (ending := _KEY_AFTER_STEM.search(line.text))
    }
    is_habit = len(found) >= max(_FEWEST_FOR_A_HABIT, NEARLY_ALL * len(lasts))
    # A letter beside another key may be a level of difficulty.
    if not is_habit or any(question.answers or question.is_starred for question in found):
        return
    for question, ending in found.items():
        line = lasts[question]
        assert isinstance(line.block, Paragraph)
        shortened = replace(line, block=without(line.block, *ending.span()))
        question.stem[question.stem.index(line)] = shortened
        question.answers.append(Paragraph([Text(ending[1])]))
        question.remarks.append(f"The “{ending[0].strip()}” after its stem was taken as its key.")


def check_options(question: FoundQuestion) -> None:
    """What only one option has may belong elsewhere, and may give the key away."""
    pictured = [choice for choice in question.options if _pictures(choice.lines)]
    if len(pictured) == 1 and all(choice.lines[0].text.strip() for choice in question.options):
        (choice,) = pictured
        question.stem.append(PaperLine.of(Paragraph(list(_pictures(choice.lines)))))
        choice.lines = [line.without_pictures() for line in choice.lines]
        question.remarks.append(
            f"The picture at option {choice.label.name.upper()} was taken as the stem's."
        )
    longer = [
        choice
        for choice in question.options
        if any(line.text.strip()[:1].isupper() and not line.is_wrapped for line in choice.lines[1:])
    ]
    if len(longer) == 1:
        question.remarks.append(
            f"The text below option {longer[0].label.name.upper()} was taken as a part of it."
        )


def _pictures(lines: Sequence[PaperLine]) -> list[Picture]:
    return inlines_in((line.block for line in lines if isinstance(line.block, Paragraph)), Picture)

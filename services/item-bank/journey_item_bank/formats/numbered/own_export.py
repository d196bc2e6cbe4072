"""The parts of a question in our own Word export, which its paragraph styles tell apart."""

import re
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import UUID_PATTERN
from journey_contracts.items import Image, SharedCase
from journey_files.documents.model import Picture
from journey_item_bank.formats.blocks import inlines_in
from journey_item_bank.formats.entries import EntryDraft
from journey_item_bank.formats.lines.line import PaperLine, blocks_of
from journey_item_bank.formats.numbered.boundaries import FoundQuestion
from journey_item_bank.formats.word.styles import WordStyle

_RATIONALE = re.compile(r"\s*~\s*")
_REASON = re.compile(r"[\s~]*Option (\w):\s*")
_CASE = re.compile(rf"Shared case ({UUID_PATTERN}), question ([1-9]\d*)")


def case_reference(case: SharedCase) -> str:
    return f"Shared case {case.id}, question {case.position}"


def read_explanations(question: FoundQuestion, draft: EntryDraft) -> None:
    """ExamSoft has no place for each option's reason, so those follow the rationale."""
    by_letter = {choice.label.name.upper(): choice for choice in question.options}
    lines = question.rationale
    part = question.rationale = []
    for line in lines:
        reason = _REASON.match(line.text) if line.role is WordStyle.REASON else None
        opening = _RATIONALE.match(line.text) if line.role is WordStyle.RATIONALE else None
        if line.role is WordStyle.CASE and (case := _CASE.search(line.text)):
            draft.stated_case = SharedCase(id=UUID(case[1]), position=int(case[2]))
        elif reason and reason[1] in by_letter:
            part = by_letter[reason[1]].reason
            part.append(line.after(reason))
        else:
            part.append(line.after(opening) if opening else line)


def read_stem(stem: Sequence[PaperLine], draft: EntryDraft) -> None:
    draft.keeps_images_placed = True
    draft.images = attached_images(stem, draft)
    lines = without_attached(stem)
    start = next((place for place, line in enumerate(lines) if line.role is WordStyle.LEAD_IN), 0)
    draft.vignette = blocks_of(lines[:start])
    draft.stem = blocks_of(lines[start:])


def attached_images(lines: Sequence[PaperLine], draft: EntryDraft) -> list[Image]:
    """Those that have no place in the text."""
    pictures = inlines_in((line.body for line in lines if line.role is WordStyle.IMAGES), Picture)
    return [image for picture in pictures for image in draft.attach(picture)]


def without_attached(lines: Sequence[PaperLine]) -> list[PaperLine]:
    return [line.without_pictures() if line.role is WordStyle.IMAGES else line for line in lines]

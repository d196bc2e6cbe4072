"""Lines become paragraphs. Several stay open at once, so a margin note interrupts none."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from journey_ingest.parsing.pdf.page.lines import Line, same_size
from journey_ingest.parsing.prose.lists import starts_item
from journey_text.sentences import ends_sentence, hangs_open

_OPEN_AT_ONCE = 40
_USUAL_LEADING = 1.3


@dataclass(slots=True)
class PdfParagraph:
    page: int
    lines: list[Line]
    is_note: bool = False
    ends_full: bool = False
    """Its last line reaches the edge of its column, so it may go on in the next."""
    text: str = ""
    level: int | None = None
    """Set for a heading."""

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def is_row(self) -> bool:
        return self.lines[0].is_row


def usual_leadings(pages: Iterable[list[Line]]) -> dict[float, float]:
    """For each size of type, the step in ems between two lines of one sentence."""
    steps: Counter[tuple[float, float]] = Counter()
    for lines in pages:
        for above, below in pairwise(lines):
            step = round((below.baseline - above.baseline) / below.size, 1)
            if above.size == below.size and 0.8 < step < 2.6 and below.text[:1].islower():
                steps[below.size, step] += 1
    return {size: step for (size, step), count in reversed(steps.most_common()) if count > 1}


def build_paragraphs(
    page: int, lines: list[Line], note_starts: set[int], leadings: dict[float, float]
) -> list[PdfParagraph]:
    edges = _ColumnEdges(lines)
    paragraphs: list[PdfParagraph] = []
    for line in lines:
        is_note = id(line) in note_starts
        above = None if is_note else _paragraph_above(paragraphs[-_OPEN_AT_ONCE:], line)
        leading = leadings.get(line.size, _USUAL_LEADING)
        if above and _goes_on(above, line, edges.right_of(above.lines[-1]), leading):
            above.lines.append(line)
        else:
            paragraphs.append(PdfParagraph(page, [line], is_note))
    for paragraph in paragraphs:
        last = paragraph.lines[-1]
        paragraph.ends_full = last.width > 12 * last.size and (
            edges.right_of(last) - last.right < 5 * last.size
        )
    return paragraphs


class _ColumnEdges:
    """How far right the lines reach that start at about the same place."""

    _STEP = 12

    def __init__(self, lines: list[Line]) -> None:
        self._reaches: dict[tuple[int, int], list[float]] = {}
        for line in lines:
            if not line.is_row:
                key = round(line.size), round(line.left / self._STEP)
                self._reaches.setdefault(key, []).append(line.right)
        for reaches in self._reaches.values():
            reaches.sort()

    def right_of(self, line: Line) -> float:
        start = round(line.left / self._STEP)
        near = [self._reaches.get((round(line.size), start + step)) for step in (-1, 0, 1)]
        # Not the very longest, which may be a link that sticks out.
        return max([line.right, *(reaches[len(reaches) * 9 // 10] for reaches in near if reaches)])


def _paragraph_above(paragraphs: list[PdfParagraph], line: Line) -> PdfParagraph | None:
    for paragraph in reversed(paragraphs):
        last = paragraph.lines[-1]
        if (
            last.angle == line.angle
            and 0.7 * line.size < line.baseline - last.baseline < 2.8 * line.size
            and min(last.right, line.right)
            > max(paragraph.lines[0].left - 2 * line.size, line.left)
        ):
            return paragraph
    return None


def _goes_on(paragraph: PdfParagraph, line: Line, edge: float, leading: float) -> bool:
    last = paragraph.lines[-1]
    if last.is_row or line.is_row or not same_size(last.size, line.size):
        return False
    before = last.text
    text = line.text
    step = (line.baseline - last.baseline) / line.size
    spare = (edge - last.right - line.first_word_width) / line.size
    indent = (line.left - last.left) / line.size
    unfinished = hangs_open(before)
    in_item = starts_item(paragraph.lines[0].text)
    if starts_item(text):
        # "… in stage / 2. The next …" is a wrapped sentence, not a list.
        wrapped = spare < 1 and abs(indent) < 0.3 and len(paragraph.lines) > 1
        return text[0].isalnum() and wrapped and unfinished and step < leading * 1.15
    if ends_sentence(before) and not (text[:1].islower() and spare < 3):
        hanging = in_item and len(paragraph.lines) == 1
        aligned = indent > 0 if hanging else indent < 0.5 and (indent > -0.5 or not in_item)
        return step < leading * 1.15 and spare < 2 and aligned and last.bold == line.bold
    if unfinished or (text[:1].islower() and (spare < 8 or last.bold == line.bold) and indent > -3):
        return step < max(leading * 1.25, 2.1 if spare < 3 else 0)
    if last.bold != line.bold and (line.bold or len(paragraph.lines) == 1):
        return False
    if before.endswith(":") and (len(paragraph.lines) == 1 or spare > 0.5):
        return False
    # The longest of a few short lines is not full: it only looks so.
    narrow = edge - last.left < 12 * line.size and len(paragraph.lines) == 1 and not in_item
    return step < leading * 1.15 and spare < 3 and not narrow

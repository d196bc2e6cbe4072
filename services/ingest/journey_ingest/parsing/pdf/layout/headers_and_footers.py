"""Running heads, footers, page numbers and watermarks."""

import re
from collections import Counter
from collections.abc import Iterator

from journey_ingest.parsing.pdf.page.lines import Line
from journey_ingest.parsing.pdf.page.reader import ParsedPage

_MARGIN = 0.12
_NUMBER_MARGIN = 0.2  # LaTeX sets a page number well above the foot of the paper
_PAGE_NUMBER = re.compile(
    r"(?:page |p\. ?|slide )?[-–— ]*\d{1,5}[-–— ]*(?:(?:/|of) ?\d{1,5})?|(?-i:[ivx]{1,4})",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"^\d{1,5}\b|\b\d{1,5}$|(?<=page )\d{1,5}", re.IGNORECASE)


def drop_headers_and_footers(pages: list[ParsedPage], body_size: float, slides: bool) -> None:
    candidates = [(page, line) for page in pages for line in _candidates(page, body_size, slides)]
    sightings = {
        (key, page.number) for page, line in candidates for key in _keys(page, line, slides)
    }
    seen_on = Counter(key for key, _ in sightings)
    numbers = set()
    repeated = set()
    for page, line in candidates:
        # Headings, a plot's labels and the steps of a slide recur too, so those need more proof.
        doubtful = slides or line.bold or line.size > 1.05 * body_size or line.angle != page.angle
        enough = max(2, len(pages) // 2) if doubtful or len(pages) < 6 else 3
        repeats = any(seen_on[key] >= enough for key in _keys(page, line, slides))
        if _PAGE_NUMBER.fullmatch(line.text) and (repeats or _is_own_number(page, line)):
            numbers.add(id(line))
        elif repeats:
            repeated.add(id(line))
    # A head that changes with the chapter is known by the page number beside it.
    numbered = {
        (page.number, round(line.baseline)) for page, line in candidates if id(line) in numbers
    }
    for page, line in candidates:
        beside = (page.number, round(line.baseline)) in numbered
        if beside and not (slides or line.bold or line.size > 1.05 * body_size):
            repeated.add(id(line))
    for page in pages:
        lines = [line for line in page.lines if id(line) not in numbers]
        body = [line for line in lines if id(line) not in repeated]
        # A page's only text is its body, however often it recurs.
        page.lines = body if body or page.picture_share else lines


def _is_own_number(page: ParsedPage, line: Line) -> bool:
    return line.text[0].isalpha() or re.findall(r"\d+", line.text)[0] == str(page.number)


def _candidates(page: ParsedPage, body_size: float, slides: bool) -> Iterator[Line]:
    """Lines in the top or bottom margin that stand clear of the body, and turned ones."""
    upright = [line for line in page.lines if line.angle == page.angle]
    yield from (line for line in page.lines if line.angle != page.angle and not line.text.isdigit())
    for from_bottom in (False, True):
        inward = sorted(upright, key=lambda line: line.baseline, reverse=from_bottom)
        waiting: list[Line] = []
        for line, further in zip(inward, [*inward[1:], None], strict=False):
            is_number = _PAGE_NUMBER.fullmatch(line.text)
            margin = _NUMBER_MARGIN if is_number and line is inward[0] else _MARGIN
            if (1 - page.depth(line) if from_bottom else page.depth(line)) > margin:
                break
            is_title = line.size >= body_size * (1.0 if slides else 1.25) and not from_bottom
            if is_number or not (line.is_row or is_title):
                waiting.append(line)
            if slides or further is None or abs(further.baseline - line.baseline) > 1.7 * line.size:
                yield from waiting
                waiting = []


def _keys(page: ParsedPage, line: Line, slides: bool) -> Iterator[tuple[object, ...]]:
    """What stays the same from page to page: all of it, or all but a number that counts pages."""
    text = line.text
    height = round(page.depth(line) * 50)
    yield height, text
    is_number = _PAGE_NUMBER.fullmatch(text)
    if is_number and slides:
        # The steps of one slide share its number, so only the place stays the same.
        yield height, round(line.right / 30)
    # A bold "Week 3" may head page 3 by chance.
    if is_number or not line.bold:
        for number in _COUNTER.finditer(text):
            yield height, text[: number.start()], text[number.end() :], int(number[0]) - page.number

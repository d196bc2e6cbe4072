"""Running heads, footers, page numbers and watermarks."""

import re
from collections import Counter
from collections.abc import Iterator

from journey_ingest.parsing.pdf.lines import Line
from journey_ingest.parsing.pdf.page import Page

_MARGIN = 0.12
_PAGE_NUMBER = re.compile(
    r"(?:page |p\. ?|slide )?[-–— ]*\d{1,4}[-–— ]*(?:(?:/|of) ?\d{1,4})?", re.IGNORECASE
)
_NUMBER = re.compile(r"\d{1,4}")


def drop_furniture(pages: list[Page], body_size: float, slides: bool) -> None:
    candidates = [(page, line) for page in pages for line in _candidates(page, body_size, slides)]
    seen_on = Counter(
        key
        for key, _ in {(key, page.number) for page, line in candidates for key in _keys(page, line)}
    )
    # A deck repeats a slide's text as it builds, so there it takes more.
    enough = max(2, len(pages) // 2) if slides else 2 if len(pages) < 6 else 3
    numbers, repeated = set(), set()
    for page, line in candidates:
        repeats = any(seen_on[key] >= enough for key in _keys(page, line))
        if _PAGE_NUMBER.fullmatch(line.text) and (repeats or _is_own_number(page, line)):
            numbers.add(id(line))
        elif repeats:
            repeated.add(id(line))
    for page in pages:
        lines = [line for line in page.lines if id(line) not in numbers]
        body = [line for line in lines if id(line) not in repeated]
        # A page's only text is its body, however often it recurs.
        page.lines = body if body or page.has_drawings else lines


def _is_own_number(page: Page, line: Line) -> bool:
    return str(page.number) in _NUMBER.findall(line.text) or not line.text.isdigit()


def _candidates(page: Page, body_size: float, slides: bool) -> Iterator[Line]:
    """Lines in the top or bottom margin that stand clear of the body, and slanting ones."""
    upright = [line for line in page.lines if line.angle == page.angle]
    yield from (line for line in page.lines if line.angle != page.angle and line.angle % 90)
    for from_bottom in (False, True):
        inward = sorted(upright, key=lambda line: line.baseline, reverse=from_bottom)
        waiting: list[Line] = []
        for line, further in zip(inward, [*inward[1:], None], strict=False):
            depth = page.depth(line)
            if (1 - depth if from_bottom else depth) > _MARGIN:
                break
            is_title = line.size > body_size * (1.0 if slides else 1.25) and not from_bottom
            if not (line.is_row or is_title):
                waiting.append(line)
            if slides or further is None or abs(further.baseline - line.baseline) > 1.7 * line.size:
                yield from waiting
                waiting = []


def _keys(page: Page, line: Line) -> Iterator[tuple[object, ...]]:
    """What stays the same from page to page: all of it, or all but a number that counts pages."""
    text = line.text
    height = round(page.depth(line) * 50)
    yield height, text
    if _PAGE_NUMBER.fullmatch(text) and not text.isdigit():
        yield height, _NUMBER.sub("", text)
    for number in _NUMBER.finditer(text):
        before, after = text[: number.start()], text[number.end() :]
        # "Week 3" may head page 3 by chance, but a page number is not a heading's size or weight.
        if not (line.bold and before and not _PAGE_NUMBER.fullmatch(text)):
            yield height, before, after, int(number[0]) - page.number

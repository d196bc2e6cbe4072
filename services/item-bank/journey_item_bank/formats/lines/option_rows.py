"""Options that stand two or more to a row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from journey_files.documents.model import Paragraph, Style
from journey_item_bank.formats.blocks import cut
from journey_item_bank.formats.lines.labels import LETTER, LineLabel, label_of
from journey_item_bank.formats.lines.line import PaperLine

_AFTER_A_GAP = re.compile(rf"(?:\t|\s\s)(?={LETTER})")
_AFTER_A_SPACE = re.compile(rf"\s(?={LETTER})")
# As in "A. E. coli" and "with C. difficile".
_SPECIES = re.compile(r"\s?[A-Z]\. [a-z]")


def one_option_to_a_line(lines: Sequence[PaperLine]) -> list[PaperLine]:
    apart = [
        part
        for line, following in zip(lines, [*lines[1:], None], strict=False)
        for part in _stem_apart(line, following)
    ]
    result: list[PaperLine] = []
    for is_lettered, group in groupby(_without_gaps(apart), _is_lettered):
        rows = list(group)
        if is_lettered:
            rows = _untangled(rows, _AFTER_A_GAP) or _untangled(rows, _AFTER_A_SPACE) or rows
        result += rows
    return result


def in_letter_order(lines: Sequence[PaperLine]) -> list[PaperLine]:
    """In a table, options may run down one column and then down the next."""
    result: list[PaperLine] = []
    for is_lettered, group in groupby(lines, _is_lettered):
        cells = list(group)
        result += (is_lettered and _sorted(cells)) or cells
    return result


def _sorted(options: Sequence[PaperLine]) -> list[PaperLine] | None:
    """None unless they have each letter once."""
    options = sorted(options, key=lambda option: option.places[:1])
    is_whole = all(
        place in option.places and not option.is_empty for place, option in enumerate(options)
    )
    return [replace(option, is_wrapped=False) for option in options] if is_whole else None


def _is_lettered(line: PaperLine) -> bool:
    return bool(line.places) and not line.role


def _without_gaps(lines: Sequence[PaperLine]) -> Iterator[PaperLine]:
    """Empty lines between two rows of options mean nothing."""
    blanks: list[PaperLine] = []
    is_after_row = False
    for line in lines:
        if line.is_blank:
            blanks.append(line)
            continue
        if not (is_after_row and _is_lettered(line) and 0 not in line.places):
            yield from blanks
        blanks = []
        is_after_row = _is_lettered(line) and bool(_AFTER_A_GAP.search(line.text))
        yield line
    yield from blanks


def _labels_in(text: str, separator: re.Pattern[str]) -> list[tuple[re.Match[str], LineLabel]]:
    found = ((match, label_of(match, Style(), 0)) for match in separator.finditer(text))
    return [(match, label) for match, label in found if label and label.places]


def _stem_apart(line: PaperLine, following: PaperLine | None) -> list[PaperLine]:
    """A question's first options may stand on its own line."""
    if line.number is None or line.role or not isinstance(line.block, Paragraph):
        return [line]
    labels = _labels_in(line.text, _AFTER_A_SPACE)
    firsts = [match for match, label in labels if 0 in label.places]
    if not firsts or (following and 0 in following.places):
        return [line]
    later = {label.places[0] for match, label in labels if match.start() > firsts[0].start()}
    later |= set(following.places if following else ())
    is_set_off = line.text[: firsts[0].start()].rstrip().endswith(("?", ":", ".", "_"))
    if not is_set_off or 1 not in later or _SPECIES.match(line.text, firsts[0].start()):
        return [line]
    stem, options = cut(line.block, [firsts[0].span()])
    return [PaperLine.of(stem, line.is_wrapped), PaperLine.of(options)]


def _untangled(rows: Sequence[PaperLine], separator: re.Pattern[str]) -> list[PaperLine] | None:
    """The rows' options in order, if cutting them gives each letter once."""
    first = rows[0].label
    assert first
    leading = {row.places[0] for row in rows}
    options: list[PaperLine] = []
    for row in rows:
        assert isinstance(row.block, Paragraph)
        gaps = [
            match.span()
            for match, label in _labels_in(row.text, separator)
            if label.shape == first.shape._replace(level=0)
            and label.places[0] not in leading
            and not (separator is _AFTER_A_SPACE and _SPECIES.match(row.text, match.start()))
        ]
        if not gaps and row is rows[0]:
            return None
        options += [PaperLine.of(part) for part in cut(row.block, gaps)]
    return _sorted(options)

"""Plain text, where layout alone shows the paragraphs, lists and headings."""

import re

from journey_ingest.parsing.lists import starts_item, without_bullet
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.sentences import ends_sentence

_RULE = re.compile(r"\s*([=\-_*~])\1{2,}\s*")
_WRAP_WIDTHS = range(50, 133)
_MOST_HEADING_WORDS = 8


def read_plain(source: str, outline: Outline) -> None:
    for block in re.split(r"\n(?:[^\S\n]*\n)+|\f", source):
        lines = [line.rstrip() for line in block.split("\n") if line.strip()]
        if len(lines) > 1 and not _RULE.fullmatch(lines[0]) and _RULE.fullmatch(lines[1]):
            outline.heading(1 if "=" in lines[1] else 2, lines[0])
            lines = lines[2:]
        elif len(lines) == 1 and _is_shouted_title(lines[0]):
            outline.heading(2, lines.pop())
        _read_block([line for line in lines if not _RULE.fullmatch(line)], outline)


def _is_shouted_title(line: str) -> bool:
    words = line.split()
    return (
        line.isupper()
        and len(words) <= _MOST_HEADING_WORDS
        and any(word.isalpha() and len(word) > 4 for word in words)
        and not ends_sentence(line)
        and not _is_row(line)
        and without_bullet(line.strip()) == line.strip()
    )


def _is_row(line: str) -> bool:
    return " | " in line or ("\t" in line.strip() and not starts_item(line.strip()))


def _read_block(lines: list[str], outline: Outline) -> None:
    width = max(map(len, lines), default=0)
    paragraph: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if _is_row(line):
            outline.row(line.split("\t"))
            continue
        wraps = _wraps(line, following, width)
        paragraph.append(line.strip() + ("" if re.search(r"\w-$", line[-2:]) else " "))
        if not wraps:
            outline.paragraph(without_bullet("".join(paragraph)))
            paragraph = []


def _wraps(line: str, following: str, width: int) -> bool:
    following = following.strip()
    if not following or _is_row(following) or starts_item(following):
        return False
    if following[0].islower() and not ends_sentence(line):
        return True
    no_room = len(line) + 1 + len(following.split()[0]) > width
    # After a full stop a break does no harm, and one sentence to a line is a common habit.
    return width in _WRAP_WIDTHS and no_room and not ends_sentence(line)

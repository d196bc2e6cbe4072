"""Plain text, where layout alone shows the paragraphs, lists and headings."""

import re

from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.prose.code import reads_as_code
from journey_ingest.parsing.prose.hyphens import Dehyphenator
from journey_ingest.parsing.prose.lists import starts_item, without_bullet
from journey_text.sentences import ends_sentence, hangs_open

_RULE = re.compile(r"\s*([=\-_*~])\1{2,}\s*")
# Lines with text, and the empty ones after them.
_BLOCK = re.compile(r"^(?:[^\S\n]*\S.*\n?)+(?:[^\S\n]*\n)*", re.MULTILINE)
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 132
_MOST_HEADING_WORDS = 8


def read_plain(source: str, outline: Outline) -> None:
    dehyphenator = Dehyphenator(source.split("\n"))
    code: list[str] = []
    for block in _BLOCK.findall(source.replace("\f", "\n\n")):
        lines = [line.rstrip() for line in block.split("\n") if line.strip()]
        if _is_code(lines):
            code.append(block)
            continue
        outline.code("".join(code))
        code = []
        if len(lines) > 1 and not _RULE.fullmatch(lines[0]) and _RULE.fullmatch(lines[1]):
            outline.heading(1 if "=" in lines[1] else 2, lines[0])
            lines = lines[2:]
        elif len(lines) == 1 and _is_shouted_title(lines[0]):
            outline.heading(2, lines.pop())
        _read_block([line for line in lines if not _RULE.fullmatch(line)], dehyphenator, outline)
    outline.code("".join(code))


def _is_code(lines: list[str]) -> bool:
    return all(line.startswith(("    ", "\t")) for line in lines) and reads_as_code(lines)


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


def _read_block(lines: list[str], dehyphenator: Dehyphenator, outline: Outline) -> None:
    pairs = list(zip(lines, [*map(str.strip, lines[1:]), ""], strict=False))
    width = max(map(len, lines), default=0)
    # One sentence to a line is a common habit, so length counts only where a sentence is broken.
    wrapped = any(_breaks_a_sentence(*pair) for pair in pairs) and width <= _WIDEST_WRAP
    paragraph: list[str] = []
    for line, following in pairs:
        if _is_row(line):
            outline.row(line.strip(" |").split("\t"))
            continue
        paragraph.append(line)
        no_room = len(line) + 1 + len(following.partition(" ")[0]) > width
        full = wrapped and no_room and _may_continue(following)
        if not (full or _breaks_a_sentence(line, following)):
            outline.paragraph(without_bullet(dehyphenator.join(paragraph)))
            paragraph = []


def _may_continue(line: str) -> bool:
    return bool(line) and not (_is_row(line) or starts_item(line))


def _breaks_a_sentence(line: str, following: str) -> bool:
    if not _may_continue(following) or ends_sentence(line):
        return False
    return hangs_open(line) or (following[0].islower() and len(line) >= _NARROWEST_WRAP)

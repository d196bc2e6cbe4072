"""Markdown, with its markup taken off."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

from journey_contracts.scripts import lowered, raised
from journey_ingest.parsing.lists import unwrapped
from journey_ingest.parsing.outline import Outline

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:).{0,5000}?\n(?:---|\.\.\.)[ \t]*\n", re.S)
_NOTE_LABEL = re.compile(r"^\[\^[\w-]{1,40}\]:[ \t]*", re.M)
_NOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]")
# Converters write emphasis that the standard does not take for it: **cell****s** and text*.*
_EMPTY_EMPHASIS = re.compile(r"(?<=[^\s*])\*{4}(?=[^\s*])")
_STRAY_EMPHASIS = re.compile(r"\*\*(?=[^*]{0,200}[^\W\d])([^*]{1,200})\*\*|\*([.,;:])\*")
# Pandoc's 10^9^ and CO~2~.
_CARETS = re.compile(r"(?<=\w)\^([\d+−-]{1,4})\^")
_TILDES = re.compile(r"(?<=[A-Za-z])~(\d{1,3})~")
_BLOCK_TAGS = {"br", "p", "div", "li", "tr", "caption", "summary", "dt", "dd", "blockquote"} | {
    f"h{level}" for level in range(1, 7)
}
_UNSEEN_TAGS = {"script", "style", "del", "s", "strike"}
_PLAIN_TAGS = {
    *("a", "abbr", "b", "big", "center", "cite", "code", "details", "dl", "em", "figcaption"),
    *("figure", "font", "hr", "i", "iframe", "ins", "kbd", "mark", "ol", "pre", "section", "small"),
    *("span", "strong", "table", "tbody", "tfoot", "thead", "u", "ul", "col", "colgroup"),
}
_PICTURES = "Pictures are not read."


def read_markdown(source: str, outline: Outline) -> None:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    source = _EMPTY_EMPHASIS.sub("", _FRONT_MATTER.sub("", source))
    tokens = parser.parse(_NOTE_LABEL.sub("\n", source))
    rows: list[list[str]] = []
    number = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "inline" and before is not None:
            lines = _plain_lines(token.children or [], outline)
            if before.type == "heading_open":
                outline.heading(int(before.tag[1]), " ".join(lines))
            elif before.type in ("th_open", "td_open"):
                rows[-1].append(" ".join(lines))
            else:
                for line in lines:
                    outline.paragraph(number + line)
                    number = ""
                outline.emphasise(_stressed(token.children or []))
        elif token.type == "list_item_open":
            number = f"{token.info}{token.markup} " if token.info else ""
        elif token.type == "list_item_close":
            number = ""
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            outline.table(rows)
            rows = []
        elif token.type in ("fence", "code_block"):
            outline.code(token.content)
        elif token.type == "html_block":
            for line in _plain_lines([token], outline):
                outline.paragraph(line)


def _stressed(tokens: Sequence[Token]) -> Iterator[str]:
    starts = []
    for index, token in enumerate(tokens):
        if token.type in ("strong_open", "em_open"):
            starts.append(index)
        elif token.type in ("strong_close", "em_close"):
            yield " ".join(_plain_text(tokens[starts.pop() + 1 : index]).lines())


def _plain_lines(tokens: Sequence[Token], outline: Outline) -> list[str]:
    text = _plain_text(tokens)
    if text.has_picture:
        outline.warn(_PICTURES)
    return text.lines()


def _plain_text(tokens: Sequence[Token]) -> "_PlainText":
    text = _PlainText()
    for token in tokens:
        if token.type == "text":
            plain = _STRAY_EMPHASIS.sub(r"\1\2", _NOTE_MARK.sub("", token.content))
            plain = _CARETS.sub(lambda found: raised(found[1]), plain)
            text.handle_data(_TILDES.sub(lambda found: lowered(found[1]), plain))
        elif token.type == "code_inline":
            text.handle_data(token.content)
        elif token.type in ("html_inline", "html_block"):
            text.feed(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            text.line_break(hard=token.type == "hardbreak")
        elif token.type in ("s_open", "image"):
            text.handle_starttag(token.tag, [])
        elif token.type == "s_close":
            text.handle_endtag(token.tag)
        elif token.markup == "*":
            text.asterisk(opens=token.nesting > 0)
    text.close()
    return text


class _PlainText(HTMLParser):
    """Gathers what a browser would show of one block, with the HTML that Markdown allows."""

    def __init__(self) -> None:
        super().__init__()
        self.has_picture = False
        self._parts: list[str] = []
        self._starts: dict[str, int] = {}
        self._cells = 0
        self._multiplying = False

    def handle_data(self, data: str) -> None:
        if data:
            self._parts.append(data.replace("\n", " "))

    def line_break(self, hard: bool) -> None:
        in_compound = self._parts and re.fullmatch(r"\w-", self._parts[-1][-2:])
        self._parts.append("\n" if hard else "" if in_compound else " ")

    def asterisk(self, opens: bool) -> None:
        """Markdown takes 2*3*4 for emphasis, which would leave 234."""
        if opens:
            self._multiplying = bool(self._parts) and self._parts[-1][-1:].isdigit()
        if self._multiplying:
            self._parts.append("*")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("sup", "sub") or tag in _UNSEEN_TAGS:
            self._starts[tag] = len(self._parts)
        elif tag in ("td", "th"):
            self._parts.append(" | " if self._cells else "")
            self._cells += 1
        elif tag in _BLOCK_TAGS:
            self._cells = 0 if tag == "tr" else self._cells
            self._parts.append(" " if self._cells else "\n")
        elif tag == "img":
            self.has_picture = True
        elif tag not in _PLAIN_TAGS:
            # Not HTML at all, as in "if K <normal and Na >145".
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._starts:
            start = self._starts.pop(tag)
            inside = "".join(self._parts[start:])
            shift = {"sup": raised, "sub": lowered}.get(tag)
            self._parts[start:] = [shift(inside)] if shift else []
        elif tag in _BLOCK_TAGS:
            self.handle_starttag(tag, [])

    def lines(self) -> list[str]:
        return unwrapped("".join(self._parts))

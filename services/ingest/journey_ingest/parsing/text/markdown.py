"""Markdown, read as the web page that it stands for."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from journey_files.documents.html import read_html
from journey_files.documents.html.cells import escape_stray_brackets
from journey_ingest.parsing.blocks import add_blocks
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
# The stars of HLA-B*57:01, CYP2D6*4, *1/*2, 2*3 and (a+b)*(c+d) neither open nor close.
_MEANT_STAR = re.compile(
    r"""(?<=[A-Z\d-][A-Z]) \* (?=\d) | (?<=[A-Za-z]) \* (?=\d+:\d) | (?<=\d) \* (?=\d)
    | \* (?=\d{1,3}\w?/\*\d) | (?<=/) \* (?=\d) | (?<=[)\]]) \* (?=[\d(\[])""",
    re.VERBOSE,
)
# Nor does any other within a word, unless it marks a part of it: *cis*platin, blocker*s*.
_STAR_IN_A_WORD = re.compile(r"(?<=[A-Za-z\dα-ω])\*(?=[A-Za-z\dα-ω])(?![a-z]{1,3}\*(?![\w*]))")
_MARKED_START = re.compile(r"(?<![\w*])\*\w+$")
_LONGEST_WORD = 40
# x**2 and 2*(a+b), unless they end emphasis, as in a reference's *27*(5).
_ARITHMETIC = re.compile(r"(?<=[A-Za-z\d)])\*\*(?=\d)|(?<=\d)\*(?=\()")
# Converters escape plain brackets too, so those count only with LaTeX between them.
_MATH = re.compile(
    r"""\$\$ (?:[^$]|\$(?!\$)){1,2000} \$\$
    | \\[(\[] (?=[^\\^_]{0,200}(?:\^|_|\\[a-zA-Z])) (?:[^\\]|\\[^()\[\]]){1,2000} \\[)\]]""",
    re.VERBOSE,
)
# Left open, as where a sentence only names one, each would swallow all that follows.
_RAW_TAG = re.compile(
    r"<(script|style|title|select|button|iframe|svg|math|video|audio|object)\b", re.IGNORECASE
)


def read_markdown(source: str, outline: Outline) -> None:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "as_written", _as_written)
    tokens = parser.parse(_without_note_labels(_FRONT_MATTER.sub("", source), parser))
    document = read_html(parser.renderer.render(list(_blocks(tokens)), parser.options, {}))
    add_blocks(document.blocks, outline, bold_headings=False)


def _without_note_labels(source: str, parser: MarkdownIt) -> str:
    """A footnote becomes a paragraph. The standard would take it for a link's address."""
    if not _NOTE_LABEL.search(source):
        return source
    fences = (token.map for token in parser.parse(source) if token.type == "fence" and token.map)
    code = {number for start, end in fences for number in range(start, end)}
    return "\n".join(
        line if number in code else _NOTE_LABEL.sub("\n", line)
        for number, line in enumerate(source.split("\n"))
    )


def _as_written(state: StateInline, silent: bool) -> bool:
    """An inline rule, for what must not be taken for emphasis or an escape."""
    if state.src[state.pos] not in "*$\\":
        return False
    patterns = [_MEANT_STAR, _MATH, _EMPTY_EMPHASIS]
    if not _MARKED_START.search(state.src, max(0, state.pos - _LONGEST_WORD), state.pos):
        patterns.append(_STAR_IN_A_WORD)
    if not (state.delimiters and state.delimiters[-1].open):
        patterns.append(_ARITHMETIC)
    for pattern in patterns:
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent and pattern is not _EMPTY_EMPHASIS:
                state.push("as_written", "", 0).content = found[0]
            state.pos = found.end()
            return True
    return False


def _blocks(tokens: Sequence[Token]) -> Iterator[Token]:
    numbers: list[int | None] = []
    for token in tokens:
        if token.type == "inline":
            yield _html("".join(_inlines(token.children or [], token.content)))
        elif token.type == "html_block":
            yield _html(f"{escape_stray_brackets(token.content)}<p></p>")
        else:
            yield token
        if token.type == "ordered_list_open":
            numbers.append(None)
        elif token.type == "ordered_list_close":
            numbers.pop()
        elif token.type == "list_item_open" and token.info:
            # Other text may cite a number as it was typed, but "1. 1. 1." counts on.
            before = numbers[-1]
            numbers[-1] = int(token.info) if before is None else max(int(token.info), before + 1)
            yield _html(f'<span class="list-label">{numbers[-1]}{token.markup}</span>')


def _html(markup: str) -> Token:
    return Token("html_block", "", 0, content=markup)


def _inlines(tokens: Sequence[Token], source: str) -> Iterator[str]:
    closed = set(re.findall(r"</(\w+)", source.lower()))
    for position, token in enumerate(tokens):
        if token.type == "text":
            yield _text(token.content)
        elif token.type == "as_written":
            yield escape(token.content)
        elif token.type == "code_inline":
            yield f"<code>{escape(token.content)}</code>"
        elif token.type == "html_inline":
            raw = _RAW_TAG.match(token.content)
            is_open = raw is not None and raw[1].lower() not in closed
            yield escape(token.content) if is_open else escape_stray_brackets(token.content)
        elif token.type == "softbreak":
            in_compound = position and re.fullmatch(r"\w-", tokens[position - 1].content[-2:])
            yield "" if in_compound else " "
        elif token.type == "image":
            yield f'<img src="{escape(str(token.attrs["src"]))}" alt="{escape(token.content)}">'
        elif token.tag != "a":
            yield f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"


def _text(text: str) -> str:
    text = escape(_STRAY_EMPHASIS.sub(r"\1\2", _NOTE_MARK.sub("", text)), quote=False)
    return _TILDES.sub(r"<sub>\1</sub>", _CARETS.sub(r"<sup>\1</sup>", text))

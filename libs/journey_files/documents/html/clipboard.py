"""Word writes an equation in HTML twice: in a comment, and as a picture in a local file."""

import re
from html import escape, unescape

from lxml import etree

from journey_files.documents.model import Inline, Unread
from journey_files.documents.office.equations import read_equation
from journey_files.documents.office.markup import M, parse_xml

WORD_EQUATION = "data-word-equation"

_OPENING = re.compile(r"<!--\[if gte msEquation \d+\]>")
_CLOSING = "<![endif]-->"
_FALLBACK = re.compile(r"\s*<!(?:--)?\[if !msEquation\]")
_CONDITION = re.compile(r"\[if |\[endif\](?:--)?>")
_TAG = re.compile(r"(<[^<>]*>)")
_MATH_TAG = re.compile(r"<(/?)m:(\w+)([^<>]*)>")
_VALUE = re.compile(r"""m:val\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")


def with_word_equations(source: str) -> str:
    """Each pair becomes one element, with the comment's markup in an attribute."""
    written = []
    position = 0
    while opening := _OPENING.search(source, position):
        end = source.find(_CLOSING, opening.end())
        if end < 0:
            break
        markup = escape(source[opening.end() : end])
        written += [source[position : opening.start()], f'<span {WORD_EQUATION}="{markup}"></span>']
        position = _after_fallback(source, end + len(_CLOSING))
    return "".join([*written, source[position:]])


def from_word_equation(markup: str) -> list[Inline]:
    """It is Office's own markup, but with HTML round its runs and no `m:t` round their text."""
    xml = "".join(map(_as_xml, _TAG.split(markup)))
    try:
        root = parse_xml(f'<root xmlns:m="{M.strip("{}")}">{xml}</root>'.encode(errors="replace"))
    except etree.XMLSyntaxError:
        return [Unread("An equation was left out, as it is damaged.")]
    return [inline for equation in root.iter(M + "oMath") for inline in read_equation(equation)]


def _after_fallback(source: str, start: int) -> int:
    if not _FALLBACK.match(source, start):
        return start
    depth = 0
    for condition in _CONDITION.finditer(source, start):
        depth += 1 if condition[0] == "[if " else -1
        if depth == 0:
            return condition.end()
        if _OPENING.match(source, condition.start() - len("<!--")):
            break
    return start


def _as_xml(piece: str) -> str:
    if not piece.startswith("<"):
        text = unescape(re.sub(r"[\r\n]+ *", " ", piece))
        return f"<m:t>{escape(text)}</m:t>" if text else ""
    tag = _MATH_TAG.fullmatch(piece)
    if tag is None or tag[2] == "t":
        return ""
    value = _VALUE.search(tag[3])
    setting = f' m:val="{escape(unescape(value[value.lastindex or 0]))}"' if value else ""
    return f"<{tag[1]}m:{tag[2]}{setting}{'/' * tag[3].endswith('/')}>"

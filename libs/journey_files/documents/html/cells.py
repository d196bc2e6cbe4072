"""A table's cell may hold HTML, as platforms save it, or plain text such as "Na <135"."""

import re
from html.entities import html5

from journey_files.documents.html import read_html
from journey_files.documents.model import Block

_BLOCKS = "p|div|ul|ol|li|table|thead|tbody|tr|td|th|h[1-6]|pre|blockquote|figure|math|svg"
_INLINES = "a|b|i|u|s|em|strong|sub|sup|span|font|strike|del|ins|mark|code|small"
_SIGN_OF_HTML = re.compile(
    rf"</(?:{_BLOCKS}|{_INLINES})>|<(?:p|br ?/?)>|<img\s[^<>]{{0,500}}src="
    r"|&(?:[a-z]{2,8}\d{0,2}|#\d{2,6}|#x[\da-f]{2,5});",
    re.IGNORECASE,
)
_LAYS_OUT = re.compile(rf"<(?:{_BLOCKS}|br)[\s/>]", re.IGNORECASE)
# What follows a tag's name is attributes, and "<LLN and raised" has none.
_NO_TAG = re.compile(r"""<(?![!?/]|[a-z][\w:-]*+(?:\s*+/?>|\s++[\w:-]++\s*+=))""", re.IGNORECASE)


def html_in_cell(text: str) -> list[Block] | None:
    """None for plain text."""
    signs = _SIGN_OF_HTML.findall(text)
    # "H&E;" is no entity.
    if not any(sign.startswith(("<", "&#")) or sign[1:] in html5 for sign in signs):
        return None
    if not _LAYS_OUT.search(text):
        text = text.replace("\n", "<br>")
    return read_html(_NO_TAG.sub("&lt;", text)).blocks

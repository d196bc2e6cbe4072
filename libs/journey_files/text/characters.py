"""Characters as a reader sees them, whichever format they came from.

Compatibility normalisation (NFKC) is never applied to whole text: it turns 10⁹ into 109.
"""

import re
import unicodedata

_LIGATURES = re.compile("[\ufb00-\ufb06]")
_MATH_LETTERS = re.compile("[\U0001d400-\U0001d7ff]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ufeff\ufffe\uffff]"
)
_MEANINGLESS = re.compile("[\ud800-\uf8ff]")  # halves of pairs, and a font's private codes
UNKNOWN = "\ufffd"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without what a database or a terminal would choke on."""
    return _MEANINGLESS.sub(UNKNOWN, _INVISIBLE.sub("", text))


def xml_safe(text: str) -> str:
    """Without the characters that XML can't hold."""
    return _NOT_XML.sub("", text)


def tidy(text: str) -> str:
    """One printable line, with single spaces."""
    text = printable(text)
    for styled in (_LIGATURES, _MATH_LETTERS):
        text = styled.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold_heading(text: str) -> str:
    """What two spellings of a name or a code share."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")

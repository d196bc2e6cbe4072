"""Bytes become text, in any usual encoding and with any line ending."""

import codecs
import re
from typing import NamedTuple

# UTF-32 comes first, as its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_OTHER_SCRIPTS = [
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "big5",
    "cp949",
]
_CHARSET = re.compile(rb"<meta\b[^>]{0,200}charset\s*=\s*[\"']?([\w-]{1,30})", re.IGNORECASE)
_WEB_ENCODINGS = ("cp", "iso8859", "koi8", "mac", "gb", "big5", "euc", "shift_jis")
_SAMPLE_BYTES = 64 * 1024
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ud800-\uf8ff\ufffd]")
_LINE_END = re.compile("\r\r\n|\r\n?|[\x0b\x85\u2028]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
# What Western text holds beyond ASCII, and where.
_WESTERN = re.compile(
    r"""[µ°±×÷²³½¼¾·•–—…“”€£§©®™≤≥\xa0] | (?<![a-z])‘ | ’(?![a-z]{3})
    | (?<=[a-zA-Z])[à-ÿß] | [à-ÿ](?=[a-z]) | (?<![a-z])[À-Ý](?=[a-zA-Z]{2})""",
    re.VERBOSE,
)


class Decoded(NamedTuple):
    text: str
    guessed: str | None
    """The encoding, where the bytes did not settle it."""


def decode(data: bytes) -> Decoded | None:
    """None for bytes that are not text."""
    encoding = _certain_encoding(data) or _declared_encoding(data)
    guessed = None if encoding else _likely_encoding(data)
    text = data.decode(encoding or guessed or "utf-8", errors="replace").rstrip("\x00\x1a")
    sample = text[:_SAMPLE_BYTES]
    if len(_NOT_TEXT.findall(sample)) > max(1, len(sample) / 25):
        return None
    return Decoded(normalize_text(text), guessed)


def normalize_text(text: str) -> str:
    """With one kind of line ending, and none of what a terminal or an editor leaves behind."""
    # Pasted from a web page, a no-break space would undo the "# " of a heading.
    text = text.replace("\x00", "").replace("\xa0", " ").lstrip("\ufeff")
    return _LINE_END.sub("\n", _COLOUR_CODE.sub("", text))


def _certain_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 16:
        return "utf-16-le" if odd > even else "utf-16-be"
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    # A stray byte in good UTF-8 must not garble all the rest.
    return "utf-8" if broken * 4 <= beyond_ascii else None


def _declared_encoding(data: bytes) -> str | None:
    """What a web page says of itself. It counts only where the bytes are not UTF-8."""
    if not (declared := _CHARSET.search(data[:_SAMPLE_BYTES])):
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
        # Browsers take these for Windows-1252, so authors never notice the difference.
        name = "cp1252" if name in ("iso8859-1", "ascii") else name
        data.decode(name)
    except (LookupError, ValueError):
        return None
    return name if name.startswith(_WEB_ENCODINGS) else None


def _likely_encoding(data: bytes) -> str:
    high_bytes = re.finditer(rb"[\x80-\xff]", data)
    first = next(high_bytes).start()
    sample = data[max(0, first - 100) : first + _SAMPLE_BYTES]
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    if in_runs * 2 > len(re.findall(rb"[\x80-\xff]", sample)):
        from charset_normalizer import from_bytes

        if best := from_bytes(data, cp_isolation=_OTHER_SCRIPTS).best():
            return best.encoding
    # Statistical detectors take a lone µ for a letter of another alphabet, so these are scored.
    return max(
        ("cp1252", "mac_roman"),
        key=lambda encoding: len(_WESTERN.findall(sample.decode(encoding, errors="replace"))),
    )

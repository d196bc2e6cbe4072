"""Bytes in UTF-8, UTF-16 or Windows-1252 become text, with one kind of line ending."""

import math
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

# Given more to choose from, the library takes a lone µ for a letter of another alphabet.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ud800-\uf8ff\ufffd]")
_MOJIBAKE = re.compile(
    r"""[¡-¶¸-ÿ]{4}                                    # a word in another alphabet
    | [ÂÃÎ][¡-¿] | â[€‰†] | ^ï»¿                       # UTF-8 with a broken byte
    | ¡[CF]\b | (?<![\w).,])[²³]\ ?\d | [a-z][ŽÕ]      # Mac Roman's °C, ≤ 5, é and ’""",
    re.VERBOSE,
)
_SAMPLE_CHARACTERS = 64 * 1024
_LINE_END = re.compile("\r\r\n|\r\n?|[\x0b\x85\u2028]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_WORD_CHARACTER = r'[^\s\x00-\x1f,;|"<>]'
_WORDS_BEFORE = re.compile(rf"(?:{_WORD_CHARACTER}+ )?{_WORD_CHARACTER}*\Z")
_WORDS_AFTER = re.compile(rf"{_WORD_CHARACTER}*(?: {_WORD_CHARACTER}+)?")
_QUOTED_REACH = 30
_MOST_QUOTES = 5
_PUNCTUATION = "‘’“”–—…•"


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def guessed(self) -> str | None:
        """The encoding, where the bytes did not settle it."""
        return self.encoding if self.encoding == "cp1252" else None

    @property
    def warning(self) -> str | None:
        """Only a person can tell whether the guess was right, so they are shown what it gave."""
        if not self.guessed:
            return None
        quotes = ", ".join(f'"{words}"' for words in _words_with_guesses(self.text))
        shown = f" That gave {quotes}." if quotes else ""
        return (
            f"The text is not UTF-8, so it was read as Windows-1252 (cp1252).{shown} "
            "If a symbol or an accent is wrong, save the file as UTF-8, and use that copy. "
            'In Excel, choose Save As, then "CSV UTF-8". In a text editor, choose the encoding '
            "UTF-8 as you save."
        )


def _words_with_guesses(text: str) -> list[str]:
    """Around the first use of each non-ASCII character. Symbols lead, as they change a meaning."""
    places = {character: text.index(character) for character in set(text) if ord(character) > 127}

    def rank(character: str) -> tuple[bool, bool, int]:
        is_letter = character.isalpha() and character != "µ"
        return character in _PUNCTUATION, is_letter, places[character]

    quotes: list[str] = []
    for character in sorted(places, key=rank):
        if len(quotes) < _MOST_QUOTES and not any(character in words for words in quotes):
            place = places[character]
            before = _WORDS_BEFORE.findall(text[max(0, place - _QUOTED_REACH) : place])[0]
            after = _WORDS_AFTER.findall(text[place : place + _QUOTED_REACH])[0]
            quotes.append(before + after)
    return quotes


def decode(data: bytes) -> Decoded | None:
    """None for binary data, and for text that would plainly be garbled.

    Another encoding of one byte to a letter may pass for Windows-1252, with some letters wrong.
    """
    # With no sample to rate, it takes the first that fits. Rating turns "37 °C" into "37 Â°C".
    match = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=0,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        return None
    text = str(match).rstrip("\x00\x1a")
    sample = text[:_SAMPLE_CHARACTERS]
    is_binary = len(_CONTROL.findall(sample)) > max(1, len(sample) / 25)
    if is_binary or (match.encoding == "cp1252" and _MOJIBAKE.search(text)):
        return None
    return Decoded(normalize_text(text), match.encoding)


def normalize_text(text: str) -> str:
    """With one kind of line ending, and none of what a terminal or an editor leaves behind."""
    # Pasted from a web page, a no-break space would undo the "# " of a heading.
    text = text.replace("\x00", "").replace("\xa0", " ").lstrip("\ufeff")
    return _LINE_END.sub("\n", _COLOUR_CODE.sub("", text))

"""Checks that what Claude quotes is really in the source."""

import re

# "Lisinopril inhibits ACE" is about as short as a statement gets.
_FEWEST_WORDS = 3
# Below this, a quote that is only part of a sentence is more likely a name than a statement.
_FEWEST_WORDS_OF_A_PART = 8
# What may stand between sentences, bullets or table cells.
_BREAK = re.compile(r"[\n.!?:;|•)]")

_SINGLE_QUOTES = "'‘’‚‛"
_DOUBLE_QUOTES = '"“”„‟'
_ALIKE = {mark: f"[{marks}]" for marks in (_SINGLE_QUOTES, _DOUBLE_QUOTES) for mark in marks}


def find_quote(quote: str, text: str) -> str | None:
    """The quote in the text's own letters, or None if it isn't there or is too short to teach.

    Only spacing and the shape of quotation marks may differ. Case, signs and dashes carry
    meaning in medicine.
    """
    words = quote.split()
    length = sum(any(letter.isalnum() for letter in word) for word in words)
    if length < _FEWEST_WORDS:
        return None
    pattern = r"\s+".join(_either_quotation_mark(word) for word in words)
    # A match inside a word would find "typical" in "atypical".
    if words[0][0].isalnum():
        pattern = rf"(?<![^\W_]){pattern}"
    if words[-1][-1].isalnum():
        pattern = rf"{pattern}(?![^\W_])"
    for found in re.finditer(pattern, text):
        if length >= _FEWEST_WORDS_OF_A_PART or _stands_alone(found):
            return found.group()
    return None


def _stands_alone(found: re.Match[str]) -> bool:
    before, after = found.string[: found.start()], found.string[found.end() :]
    starts = _breaks_off(before[::-1]) or not found.group()[0].isalnum()
    return starts and (_breaks_off(after) or found.group().endswith((".", "!", "?", "|")))


def _breaks_off(text: str) -> bool:
    """Whether the text ends or has a break before its first word."""
    gap = re.split(r"[^\W_]", text, maxsplit=1)[0]
    return gap == text or _BREAK.search(gap) is not None


def _either_quotation_mark(word: str) -> str:
    return "".join(_ALIKE.get(letter) or re.escape(letter) for letter in word)

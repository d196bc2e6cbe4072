"""Checks that what Claude quotes is really in the source."""

import re

# "Lisinopril inhibits ACE" is about as short as a statement gets.
FEWEST_WORDS = 3

_SINGLE_QUOTES = "'‘’‚‛"
_DOUBLE_QUOTES = '"“”„‟'
_ALIKE = {mark: f"[{marks}]" for marks in (_SINGLE_QUOTES, _DOUBLE_QUOTES) for mark in marks}


def find_quote(quote: str, text: str) -> str | None:
    """The quote in the text's own letters, or None if it isn't there or is too short to teach.

    Only spacing and the shape of quotation marks may differ. Case, signs and dashes carry
    meaning in medicine.
    """
    words = quote.split()
    if sum(any(letter.isalnum() for letter in word) for word in words) < FEWEST_WORDS:
        return None
    pattern = r"\s+".join(_either_quotation_mark(word) for word in words)
    # A match inside a word would find "typical" in "atypical".
    if words[0][0].isalnum():
        pattern = rf"(?<![^\W_]){pattern}"
    if words[-1][-1].isalnum():
        pattern = rf"{pattern}(?![^\W_])"
    found = re.search(pattern, text)
    return found.group() if found else None


def _either_quotation_mark(word: str) -> str:
    return "".join(_ALIKE.get(letter) or re.escape(letter) for letter in word)

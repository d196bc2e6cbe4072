"""Scores, as people write them in tables."""

import re
import unicodedata

from journey_files.spreadsheets.tables import Column, Row

_WORDS = dict.fromkeys(("true", "yes", "correct", "right"), 1.0) | dict.fromkeys(
    ("false", "no", "incorrect", "wrong"), 0.0
)
_NUMBER = re.compile(r"(\d*[.,]?\d+(?:e[-+]?\d\d?)?) ?(%)?")


def as_number(text: str) -> float | None:
    if text in ("0", "1"):
        return float(text)
    if number := _NUMBER.fullmatch(text := unicodedata.normalize("NFKC", text).lower()):
        return float(number[1].replace(",", ".")) / (100 if number[2] else 1)
    return _WORDS.get(text)


def as_score(text: str) -> float | None:
    """A wrong answer that lost points is just wrong."""
    if text.startswith(("-", "−")) and _NUMBER.fullmatch(text[1:]):
        return 0
    return as_number(text)


def score_in(row: Row, column: Column, out_of: str = "") -> float | None:
    """From 0 to 1. What is not is a fault of the table."""
    score = as_score(row[column])
    most = as_number(out_of or "1")
    if score is None or not most or score > most:
        row.fault(column, f'"{row[column]}" is no score from 0 to {out_of or 1}.')
        return None
    return score / most

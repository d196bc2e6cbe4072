"""Finds the evidence in its passage."""

import re
from collections.abc import Iterable


def marked(text: str, quotes: Iterable[str]) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is quoted. Case and spacing may differ."""
    is_quoted = bytearray(len(text))
    for words in filter(None, map(str.split, quotes)):
        if found := re.search(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE):
            is_quoted[found.start() : found.end()] = b"\1" * len(found[0])
    runs = re.finditer(rb"\x00+|\x01+", is_quoted)
    return [(text[run.start() : run.end()], run[0][0] == 1) for run in runs]

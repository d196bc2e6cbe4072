"""Finds the evidence in its passage, and what has changed in it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher


def marked(text: str, quotes: Iterable[str]) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is quoted. Case and spacing may differ."""
    is_quoted = bytearray(len(text))
    for words in filter(None, map(str.split, quotes)):
        if found := re.search(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE):
            is_quoted[found.start() : found.end()] = b"\1" * len(found[0])
    runs = re.finditer(rb"\x00+|\x01+", is_quoted)
    return [(text[run.start() : run.end()], run[0][0] == 1) for run in runs]


def compared_with(before: str, after: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Both texts in pieces, each with whether the other text lacks it."""
    old, new = (re.findall(r"\s+|\S+", text) for text in (before, after))
    steps = SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes()
    removed = [
        ("".join(old[start:end]), step != "equal")
        for step, start, end, _, _ in steps
        if end > start
    ]
    added = [
        ("".join(new[start:end]), step != "equal")
        for step, _, _, start, end in steps
        if end > start
    ]
    return removed, added

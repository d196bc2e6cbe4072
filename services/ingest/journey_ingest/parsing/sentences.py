"""Where sentences end. In doubt a stop is not an end, as a missed end splits nothing."""

import re

_CLOSERS = "\"'”’)]"
_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_STOP = re.compile(rf"[.!?][{re.escape(_CLOSERS)}{_MARKS}]{{0,6}} ")
_OPENING = re.compile(r"[\"'“‘(\[]{0,3}(\w)(\w?)")
_ABBREVIATION = re.compile(
    r"""(?:^|[\s(\[])
    (?: [A-Z] | (?:[A-Za-z]\.){1,4}[A-Za-z] | Ph\.D
      | (?i: al | approx | ca | cf | ch | dr | drs | eq | fig | figs | inc | mr | mrs | pp | prof
           | ref | sp | spp | st | viz | vol | vs ) | No | Ms
    )\.$""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"(?:\d{1,3}\.){1,4}|[a-z]\.|[ivx]{1,4}\.")
_LONGEST_ABBREVIATION = 12


def split_sentences(line: str) -> list[str]:
    """Joined by single spaces, the sentences give the tidy line back."""
    sentences = []
    start = 0
    for stop in _STOP.finditer(line):
        after_stop = stop.start() + 1
        if (
            _opens_sentence(line, stop.end())
            and not _ABBREVIATION.search(
                line, max(0, after_stop - _LONGEST_ABBREVIATION), after_stop
            )
            and not _LIST_NUMBER.fullmatch(line, start, after_stop)
        ):
            sentences.append(line[start : stop.end() - 1])
            start = stop.end()
    return [*sentences, line[start:]]


def ends_sentence(text: str) -> bool:
    bare = text.rstrip(_CLOSERS + _MARKS)
    abbreviated = _ABBREVIATION.search(bare, max(0, len(bare) - _LONGEST_ABBREVIATION))
    return bare.endswith((".", "!", "?")) and not abbreviated


def _opens_sentence(line: str, position: int) -> bool:
    opening = _OPENING.match(line, position)
    # The second letter counts too, for cAMP and mRNA.
    return opening is not None and (not opening[1].islower() or opening[2].isupper())

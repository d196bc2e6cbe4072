"""Where sentences end. In doubt a stop is not an end, as a missed end splits nothing."""

import re

_CLOSERS = "\"'”’»)]"
_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_STOP = re.compile(rf"[.!?।؟][{re.escape(_CLOSERS)}]{{0,3}}(?:[{_MARKS}][{_MARKS},]{{0,20}})? ")
_OPENING = re.compile(r"[\"'“‘«„¿¡(\[]{0,3}(\w)(\w?)")
_ABBREVIATION = re.compile(
    r"""(?:^|[\s(\[])
    (?: [A-Z] | (?:[A-Za-z]\.){1,4}[A-Za-z] | Ph\.D
      | (?i: al | approx | ca | cf | ch | dr | drs | eq | fig | figs | inc | mr | mrs | pp | prof
           | ref | sp | spp | st | viz | vol | vs ) | No | Ms
    )\.$""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"(?:\d{1,3}\.){1,4}|[a-z]\.|[ivx]{1,4}\.")
_BRACKETED = re.compile(r"\[[^\[\]]{1,500}\]|\([^()]{1,300}\)|\$(?=[^\s\d])[^$]{1,500}\$")
# After "vitamin D." these start a sentence, where a name would go on with one.
_USUAL_OPENER = re.compile(r"(?:The|This|These|They|It|Its|In|When|If|However|Both),? ")
_OPEN_END = re.compile(
    r"(?:[,(&=]|\w[-\xad]|\s(?:a|an|and|are|as|at|by|for|from|in|is|of|on|or|the|to|with))$"
)
_LONGEST_ABBREVIATION = 12


def split_sentences(line: str) -> list[str]:
    """Joined by single spaces, the sentences give the tidy line back."""
    # A stop within brackets or a $formula$ does not end the sentence around them.
    masked = _BRACKETED.sub(lambda found: found[0].replace(" ", "_"), line)
    sentences = []
    start = 0
    for stop in _STOP.finditer(masked):
        end = stop.start() + 1
        abbreviated = _ABBREVIATION.search(line, max(0, end - _LONGEST_ABBREVIATION), end)
        if (
            _opens_sentence(line, stop.end())
            and (not abbreviated or _USUAL_OPENER.match(line, stop.end()))
            and not _LIST_NUMBER.fullmatch(line, start, end)
        ):
            sentences.append(line[start : stop.end() - 1])
            start = stop.end()
    return [*sentences, line[start:]]


def hangs_open(text: str) -> bool:
    """Whether it stops at a place where no sentence or item can."""
    return _OPEN_END.search(text, max(0, len(text) - _LONGEST_ABBREVIATION)) is not None


def ends_sentence(text: str) -> bool:
    bare = text.rstrip(_CLOSERS + _MARKS)
    abbreviated = _ABBREVIATION.search(bare, max(0, len(bare) - _LONGEST_ABBREVIATION))
    return bare.endswith((".", "!", "?")) and not abbreviated


def _opens_sentence(line: str, position: int) -> bool:
    opening = _OPENING.match(line, position)
    # The second letter counts too, for cAMP and mRNA.
    return opening is not None and (not opening[1].islower() or opening[2].isupper())

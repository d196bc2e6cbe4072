"""Cuts text into sentences. In doubt a stop is not an end, as a missed end splits nothing.

ingest cuts chunks at these ends, so a change here is a change of its parser. It is our own because
sentencex, pysbd and yasbd all miss the end of "… vitamin D. Calcium …" and a footnote's ".¹²".
"""

import re
from collections.abc import Iterator

_CLOSERS = "\"'”’»)]"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_END = re.compile(
    rf"""
    (?P<stop> [.!?।؟] ) [{re.escape(_CLOSERS)}]{{0,3}}
    (?: [{_SUPERSCRIPTS}] [{_SUPERSCRIPTS},]{{0,20}}     # a footnote's number may follow the stop
      | (?: (?<= [a-z]{{3}} \. ) | (?<= [)”] \. ) | (?<= \. [)”] ) ) \d\d? )?
    (?= \s )
    | (?: [。？！]+ [」』”’）]* ) | \n
    """,
    re.VERBOSE,
)
_OPENING = re.compile(r"\s+[\"'“‘«„¿¡(\[]{0,3}(?P<letters>\w{1,3})")
_ABBREVIATION = re.compile(
    r"""(?: ^ | [\s(\[] )
    (?: (?P<initial> [A-ZА-Я] ) | (?: [^\W\d] \. ){1,4} [^\W\d] | Ph\.D | No | Ms
      | (?i: al | approx | ca | cf | ch | dr | drs | eq | fig | figs | inc | mr | mrs | pp | prof
           | ref | sp | spp | st | viz | vol | vs | см | рис )
    ) \.$""",
    re.VERBOSE,
)
# A capital that completes a name, as in "vitamin D", is not a person's initial.
_LETTERED_NAME = re.compile(
    r"""
    \b (?: (?i: vitamins? | hepatitis | influenza | type | class | group | grade | stage | phase
              | factor | protein | lipid | complex | appendix | ha?emophilia | coenzyme | nerve
              | [a-z]{3,} ase )
         | [a-z]{4,} (?: (?<! a ) in | ine | ogen )
         | [A-Z] ,? \s (?: and | or ) )
    \s [A-Z] \.$
    """,
    re.VERBOSE,
)
# These start a sentence even after an abbreviation, as no name goes on with one.
_USUAL_OPENER = re.compile(r"\s+(?:The|This|These|They|It|Its|In|When|If|However|Both),? ")
_LIST_NUMBER = re.compile(r"\s*(?:(?:\d{1,3}\.){1,4}|[a-z]\.|[ivx]{1,4}\.)")
_BRACKETED = re.compile(r"\[[^\[\]\n]{1,500}\]|\([^()\n]{1,300}\)|\$(?=[^\s\d])[^$\n]{1,500}\$")
_OPEN_END = re.compile(
    r"(?:[,(&=]|\w[-\xad]|\s(?:a|an|and|are|as|at|by|for|from|in|is|of|on|or|the|to|with))$"
)
_BULLET = re.compile(r"^\s*(?:[•◦▪●‣·*–-]|\d{1,2}[.)])\s+")
_ASIDES = re.compile(
    r"""
    \s* \[Footnote: .*
    | \s* \[ [^\[\]]* (?: \d{4} | ^\d+ ) [^\[\]]* \] | \s* \[ [\d,–\s-]+ \]
    | \s* \( [^()]* \b (?: Fig(?:ure)?s? | Tables? | Steps? | [Ss]ee | Chapter | Appendix
                          | [Ss]lides? | (?:19|20)\d\d[a-z]? | n\.d ) \b [^()]* \)
    | (?<= [a-z]{3}[.,] ) (?: \d{1,2} | [⁰¹²³⁴-⁹]+ ) (?= \s | $ )
    | (?<= [a-z]{4} ) [⁰¹²³⁴-⁹]+
    """,
    re.VERBOSE,
)
_LONGEST_ABBREVIATION = 12
_LONGEST_NAME = 30


def sentences(text: str) -> list[str]:
    """Each is a substring of the text. A line's end ends one too."""
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Only white space lies between them."""
    start = 0
    for end in _ends(text):
        sentence = text[start:end]
        if stripped := sentence.lstrip():
            yield end - len(stripped), start + len(sentence.rstrip())
        start = end


def ends_sentence(text: str) -> bool:
    bare = text.rstrip(_CLOSERS + _SUPERSCRIPTS)
    return bare.endswith((".", "!", "?")) and not _is_abbreviated(bare, len(bare))


def hangs_open(text: str) -> bool:
    """Whether it stops at a place where no sentence or list item can."""
    return _OPEN_END.search(text, max(0, len(text) - _LONGEST_ABBREVIATION)) is not None


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line).strip()


def without_asides(sentence: str) -> str:
    """Without citations, pointers to figures and the closing stop."""
    return " ".join(_ASIDES.sub("", sentence).split()).rstrip(" .;:")


def _ends(text: str) -> Iterator[int]:
    # A stop within brackets or a $formula$ does not end the sentence around them.
    masked = _BRACKETED.sub(lambda bracketed: bracketed[0].replace(" ", "_"), text)
    start = 0
    for end in _END.finditer(masked):
        if not end["stop"] or _is_full_stop(text, start, end):
            start = end.end()
            yield start
    yield len(text)


def _is_full_stop(text: str, start: int, end: re.Match[str]) -> bool:
    stop = end.end("stop")
    if not _opens_sentence(text, end.end()) or _LIST_NUMBER.fullmatch(text, start, stop):
        return False
    return not _is_abbreviated(text, stop) or bool(_USUAL_OPENER.match(text, end.end()))


def _is_abbreviated(text: str, stop: int) -> bool:
    abbreviation = _ABBREVIATION.search(text, max(0, stop - _LONGEST_ABBREVIATION), stop)
    if abbreviation and abbreviation["initial"]:
        return not _LETTERED_NAME.search(text, max(0, stop - _LONGEST_NAME), stop)
    return abbreviation is not None


def _opens_sentence(text: str, position: int) -> bool:
    """Anything but a lower-case word. A sentence may open with cAMP, siRNA or β-blockers."""
    opening = _OPENING.match(text, position)
    if opening is None:
        return False
    letters = opening["letters"]
    is_greek_letter = len(letters) == 1 and "α" <= letters <= "ω"
    return is_greek_letter or not (letters[0].islower() and letters.islower())

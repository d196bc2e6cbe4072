"""Cuts text into sentences, and tells those that state something from those that don't."""

import re

_BOUNDARY = re.compile(
    r"""
    (?<! \be\.g ) (?<! \bi\.e ) (?<! \bvs ) (?<! \bal ) (?<! \bFig ) (?<! \bDr ) (?<! \bspp )
    (?<! \bapprox ) (?<! \bSt )
    [.?!] ["”’)]? (?: \d{1,2} | [⁰¹²³⁴-⁹]+ )?   # a footnote's number may follow the stop
    (?P<gap> \s+ )
    (?= [\["“(]? (?: [A-Zα-ω] | [a-z]{1,2}[A-Z] ) )
    """,
    re.VERBOSE,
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
_OBJECTIVES_HEADING = re.compile(
    r"""
    (?: [\d.]+ \s+ )?
    (?: (?: \w+ \s+ )? (?: objectives? | goals ) | aims
      | (?: learning | course | session ) \s+ (?: outcomes? | aims )
    ) :?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IDLE_HEADING = re.compile(
    r"""
    (?: [\d.]+ \s+ )?
    (?: (?: \w+ \s+ )? (?: questions | exercises | quiz ) | (?: practice | review ) \s problems
      | references? | bibliography | (?: further | suggested | required ) \s+ readings? | sources
      | (?: table \s+ of \s+ )? contents | outline | agenda | acknowledge?ments? | disclosures?
      | multiple [\s-] choice | fill \s+ in \s+ the \s+ blanks? | short \s+ answer | matching
      | true \s* (?: / | or ) \s* false | critical \s+ thinking .* | self [\s-] (?: test | check )
      | check \s+ your \s+ understanding | .* \s (?: review | link ) \s+ questions
    ) :?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IDLE_LINE = re.compile(
    r"""
    ^ (?: Fig(?:ure|\.) | Table | Image | Photo ) \s* \d+ (?: \.\d+ )* (?: [.:] | \s+ [A-Z] )
    | ^ \(? [A-Ea-e] [.)] \s+ (?! coli | aureus )   # an option of a review question
    | _{3,}
    | \b doi: | \b doi\.org | \b Retrieved \s+ (?: from | [A-Z] )
    """,
    re.VERBOSE,
)
_TASK = re.compile(
    r"""
    (?: describe | explain | list | identify | discuss | compare | contrast | define | name
      | outline | summari[sz]e | understand | recogni[sz]e | distinguish | differentiate
      | watch | visit | view | recall | predict | examine | true \s or \s false ) \b
    | (?: avoid | check | monitor | consider | give | assess | teach | see | ask | use | start ) \s
    """,
    re.VERBOSE | re.IGNORECASE,
)


def sentences(line: str) -> list[str]:
    """Each is a substring of the line."""
    found, start = [], 0
    for boundary in _BOUNDARY.finditer(line):
        found.append(line[start : boundary.start("gap")])
        start = boundary.end()
    return [sentence.strip() for sentence in (*found, line[start:]) if sentence.strip()]


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line).strip()


def plain(sentence: str) -> str:
    """Without citations, pointers to figures and the closing stop."""
    return " ".join(_ASIDES.sub("", sentence).split()).rstrip(" .;:")


def is_idle_heading(heading: str) -> bool:
    """True of review questions and references, under which nothing is taught."""
    return any(_IDLE_HEADING.fullmatch(part.strip()) for part in heading.split(" > "))


def is_objectives_heading(heading: str) -> bool:
    return bool(_OBJECTIVES_HEADING.fullmatch(heading.rpartition(" > ")[2].strip()))


def is_idle_line(line: str) -> bool:
    """True of a caption, a reference, or part of a review question."""
    return bool(_IDLE_LINE.search(line))


def asserts(sentence: str) -> bool:
    return not sentence.rstrip("\"”')").endswith("?") and not _TASK.match(sentence)

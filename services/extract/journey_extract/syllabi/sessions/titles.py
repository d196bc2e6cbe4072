"""Reads a line that names a class session, such as "Week 3, Tue 9 Sept: The nephron"."""

import re
from typing import NamedTuple

from journey_files.text.dates import WEEKDAY, WrittenDate, find_date

_FLAGS = re.VERBOSE | re.IGNORECASE
_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv"
_NUMBERS = {name: at for names in (_WORDS, _ROMAN) for at, name in enumerate(names.split(), 1)}
_COUNT = rf"""(?P<count> \d{{1,3}} (?: \.\d\d? (?![.\d]) )? [a-c]?
    | (?<=\s) (?: {"|".join(_NUMBERS)} ) ) \b"""
_WEEK = re.compile(rf"(?: weeks? | wk\.? | w ) \s? \#? {_COUNT} (?: [-–] \d\d? \b )?", _FLAGS)
# These as often hold several sessions as name one.
PART = re.compile(r"module | unit | topic | case", _FLAGS)
_LABEL = re.compile(
    rf"""(?: session | lecture | class | day | lab(?:oratory)? | seminar | workshop | tutorial
           | practical | meeting | lesson | small \s group | [PTC]BL (?: \s case )? | {PART.pattern}
         ) \s? \#? {_COUNT}""",
    _FLAGS,
)
LECTURE_PREFIX = re.compile(r"(?: lecture | session | seminar ) (?: : | \s[–—-] ) \s", _FLAGS)
_HOUR = r"\d\d? (?: [:.]\d\d )? \s? (?: [ap]\.?m\b\.? )?"
_TIME = rf"""(?: {_HOUR} \s? (?: [-–—] | to ) \s? )?
    (?: \d\d? (?: [:.]\d\d )? \s? [ap]\.?m\b\.? | \d\d?:\d\d )"""
_ASIDE = re.compile(
    rf"(?: week \s (?: of | beginning | commencing ) | w/c | {WEEKDAY} (?![\w-]) | {_TIME} )",
    _FLAGS,
)
_MARKS = " ,.:;|()[]–—-"
# Where a title ends and its details begin, when both are on one line.
_DETAILS = re.compile(
    r"""[\s.;(] (?: (?: lecture | learning | session | required ) \s )?
        (?: topics? | readings? | objectives? | outcomes | homework | instructor | faculty ) :""",
    _FLAGS,
)
_NO_CLASS = re.compile(
    r"""
    \b (?: no \s (?: class(?:es)? | lectures? | sessions? | teaching | meeting )
         | thanksgiving | recess | vacation | holidays? (?! \s heart ) | cancell?ed | christmas
         | easter | (?: spring | fall | winter | autumn | term | semester ) \s break
         | (?: labou?r | memorial | veterans | presidents | independence | king | mlk | jr )
           ['’.]? \s day
         | (?: reading | study ) \s (?: week | day ) | last \s day \s to | deadline ) \b
    | ^ (?: break | lunch | off | tb[ad] | n/?a ) $ | \b due $
    """,
    _FLAGS,
)
_HAS_A_NUMBER = re.compile(rf"\d | \b (?: {'|'.join(_NUMBERS)} ) \b", _FLAGS)
_SENTENCE = re.compile(r"(?i)(?:is|are|was|will|has|have|we|you|students|and|of|covers)\b")
LONGEST_TITLE = 300


class SessionTitle(NamedTuple):
    text: str
    week: int | None = None
    label: str = ""
    date: WrittenDate | None = None


def session_title(line: str) -> SessionTitle | None:
    """For a line that begins with a week, a session's number or a date."""
    if not _HAS_A_NUMBER.search(line, endpos=40):
        return None
    title = parts_of(line)
    begins = title.text != line and not line.startswith(title.text[:12] or "\n")
    named = title.week is not None or title.label or title.date
    is_prose = _SENTENCE.match(title.text) and title.text[0].islower()
    return title if begins and named and not is_prose else None


def parts_of(line: str) -> SessionTitle:
    """Takes the week, the number, the date and the hour off both ends of a title."""
    rest = _DETAILS.split(line, maxsplit=1)[0]
    rest = re.sub(r"^\d{1,2}[.)] (?=\D)", "", rest) if not find_date(rest[:12]) else rest
    title = SessionTitle("")
    while True:
        rest = rest.lstrip(_MARKS)
        date = None if title.date else find_date(rest[:80])
        if date and rest.startswith(date.text):
            title = title._replace(date=date)
            rest = rest[len(date.text) :]
        elif found := _ASIDE.match(rest):
            rest = rest[found.end() :]
        elif title.week is None and (found := _WEEK.match(rest)):
            title = title._replace(week=count(found["count"]))
            rest = rest[found.end() :]
        elif not title.label and (found := _LABEL.match(rest)):
            title = title._replace(label=found.group())
            rest = rest[found.end() :]
        else:
            return _with_ending(title, rest)


def count(text: str) -> int | None:
    """The first number in "3", "3-4", "Week three" or "III"."""
    if digits := re.search(r"\d{1,3}", text):
        return int(digits.group())
    return _NUMBERS.get(text.lower().rpartition(" ")[2])


def is_no_class(title: str) -> bool:
    """True of a holiday or a deadline, unless teaching is listed beside it."""
    parts = re.split(r"(?<=\)) (?=[A-Z][a-z]+ [a-z])|[.;] ", title)
    return all(_NO_CLASS.search(part.strip(" *.")) for part in parts)


def _with_ending(title: SessionTitle, rest: str) -> SessionTitle:
    if title.week is None and (week := re.search(r"(?i) \(week (\d\d?)\)", rest)):
        title = title._replace(week=int(week[1]))
        rest = rest.replace(week.group(), "")
    date = None if title.date else find_date(rest)
    if date:
        before, _, after = rest.partition(date.text)
        set_apart = re.search(r"(?:[(\[,:–—]| -) ?(?:week of )?$", before, re.IGNORECASE)
        if set_apart and not re.search(r"(?i)\bdue\b", before) and after[:2].strip()[:1] in _MARKS:
            title = title._replace(date=date)
            rest = before[: set_apart.start()]
    rest = rest.strip(" ,.:;|–—-")
    if len(rest) > LONGEST_TITLE:
        rest = rest[:LONGEST_TITLE].rpartition(" ")[0] + "…"
    return title._replace(text=rest)

"""Ilios's exports give a course's title and not its code."""

import re
from collections.abc import Collection, Iterable
from itertools import chain, count
from typing import NamedTuple

from journey_contracts.courses import Course
from journey_curriculum.imports.rows import code_key
from journey_files.spreadsheets.grids import UnreadableTable

_CODE_IN_TITLE = re.compile(r"\b[A-Z]{2,8}[ -]?\d{1,5}[A-Z]?\b")
_SMALL_WORDS = frozenset({"a", "an", "and", "for", "in", "of", "the", "to"})


class CourseCode(NamedTuple):
    code: str
    is_new: bool


def codes_for(titles: Iterable[str], courses: Collection[Course]) -> dict[str, CourseCode]:
    """A title names a course by its title or its code. Any other gets a code that is free."""
    known = {title: _course_called(title, courses) for title in titles}
    claimed = {course.code for course in known.values() if course}
    taken = {code_key(course.code) for course in courses}
    by_code = {code_key(course.code): course for course in courses}
    codes = {}
    for title, course in known.items():
        written = _CODE_IN_TITLE.search(title)
        coded = by_code.get(code_key(written[0])) if written else None
        # "MED 101 Lab" is not MED 101 if the file has that course too.
        if course is None and coded and coded.code not in claimed:
            course = coded
            claimed.add(coded.code)
        if course:
            codes[title] = CourseCode(course.code, is_new=False)
        else:
            stem = written[0] if written else _initials(title)
            choices = chain([stem], (f"{stem}-{number}" for number in count(2)))
            code = next(code for code in choices if code_key(code) not in taken)
            taken.add(code_key(code))
            codes[title] = CourseCode(code, is_new=True)
    return codes


def _course_called(title: str, courses: Collection[Course]) -> Course | None:
    wanted = code_key(title)
    found = [
        course
        for course in courses
        if wanted in map(code_key, (course.title, course.code, f"{course.code} {course.title}"))
    ]
    if len(found) > 1:
        raise UnreadableTable(
            f'{found[0].code} and {found[1].code} are both called "{title}", so the file could '
            "mean either. Change the title of one."
        )
    return found[0] if found else None


def _initials(title: str) -> str:
    """FM2 for "Foundations of Medicine 2", and CARD for "Cardiology"."""
    words = [
        word for word in re.findall(r"[^\W_]+", title.upper()) if word.lower() not in _SMALL_WORDS
    ]
    if len(words) == 1:
        return str(words[0][:4])
    whole = (word if re.fullmatch(r"\d+|[IVX]+", word) else word[0] for word in words)
    return "".join(whole)[:10] or "COURSE"
